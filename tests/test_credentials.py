import pytest

from ensue.records.credentials import keys_in_text, without_keys

KEY = "9f8e7d6c5b4a39281706"


@pytest.mark.parametrize(
    "settings",
    [
        {"api_key": "short"},
        {"apiKey": KEY},
        {"token": KEY},
        {"Ocp-Apim-Subscription-Key": KEY},
        {"Authorization": f"Bearer {KEY}"},
        {"anything": f"sk-{KEY}"},
        {"password": 1234},
    ],
)
def test_a_key_is_taken_out_at_any_depth(settings):
    assert without_keys([{"parameters": {"seed": 1, **settings}}]) == [{"parameters": {"seed": 1}}]


def test_other_settings_stay():
    settings = {
        "max_tokens": 5,
        "eos_token": "<|endoftext|>",
        "key": "sentence1",
        "key_variable": "MY_KEY",
        "system": "Basic understanding is enough.",
        "test": ["sk-rozpravky-test", "data/sk-rozpravky-2024-01-01.csv"],
        "inputs": {"key": f"sha256:{KEY}"},
    }
    assert without_keys(settings) == settings


def test_an_address_loses_its_key():
    assert without_keys(["https://me:secret@example.org/v1?key=secret"]) == ["https://example.org/v1"]


@pytest.mark.parametrize(
    "line",
    [
        'API_KEY: str = "{}"',
        "headers = {{'x-api-key': '{}'}}",
        'os.getenv("MY_TOKEN", "{}")',
        "# old key: {}",
        "# my key is {}",
        'get("https://example.org/v1?a=1&token={}")',
    ],
)
def test_a_key_is_found_in_code(line):
    assert set(keys_in_text(line.format(KEY), is_code=True)) == {KEY}


def test_words_and_variables_are_no_keys():
    assert not list(keys_in_text('api_key = settings_of_2024\nkey = "sentence1"', is_code=True))
    assert not list(keys_in_text('{"secret": "confidentiality", "token": "representative"}'))
