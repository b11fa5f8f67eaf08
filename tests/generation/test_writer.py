from dataclasses import replace

import pytest
import torch

from ensue.errors import EnsueError
from ensue.models.generation.writer import Writer, code_for
from tiny_writers import counting_stories, generator, tiny_mbart

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_thread")]


def writer_of(folder, language="id", **changes):
    writer = Writer(folder, generator(**changes))
    writer.set_languages(language, language)
    return writer


def first_written(writer, monkeypatch, **decoding):
    """The tokens that open the decoder, as the library returns them."""
    found, generate = [], writer.network.generate
    monkeypatch.setattr(
        writer.network, "generate", lambda **given: found.append(generate(**given)) or found[-1]
    )
    writer.write(writer.inputs(["hari itu"]), {"max_tokens": 6, **decoding})
    return writer.tokenizer.convert_ids_to_tokens(found[0][0, :2].tolist())


@pytest.mark.parametrize(("language", "token"), [("id", "id_ID"), ("en", "en_XX"), ("pt-BR", "pt_XX")])
@pytest.mark.parametrize("beams", [1, 5])
def test_the_language_token_opens_input_target_and_output(mbart, monkeypatch, language, token, beams):
    writer = writer_of(mbart.parent, language)
    rows = writer.inputs(["hari"]) + writer.outputs(["hari"], 8)
    assert list(map(writer.tokenizer.convert_ids_to_tokens, rows)) == [[token, "▁hari", "</s>"]] * 2
    assert first_written(writer, monkeypatch, beams=beams) == ["</s>", token]


def test_the_authors_way_starts_the_decoder_with_the_language_token(mbart, monkeypatch):
    assert (
        first_written(writer_of(mbart.parent), monkeypatch, beams=2, language_token_first=True)[0] == "id_ID"
    )


def test_the_first_mbart_starts_its_decoder_with_the_language_token(tmp_path, monkeypatch):
    writer = writer_of(tiny_mbart(tmp_path, "MBartTokenizer"), "fr")
    assert first_written(writer, monkeypatch, beams=1)[0] == "fr_XX"


def test_a_long_premise_loses_its_start_but_no_marks(mbart):
    writer = writer_of(mbart.parent, prefix="good day ")
    [ids] = writer.inputs(["hari " * 30 + "satu dua tiga"], 7)
    expected = ["id_ID", "▁good", "▁day", "▁satu", "▁dua", "▁tiga", "</s>"]
    assert writer.tokenizer.convert_ids_to_tokens(ids) == expected


def test_greedy_search_writes_what_the_librarys_does(mbart, monkeypatch):
    writer = writer_of(mbart.parent)
    # Sharper weights and a likelier end, so that texts differ and stop at different lengths.
    with torch.no_grad():
        for weight in writer.network.parameters():
            weight *= 6 if weight.dim() == 2 else 1
        writer.network.final_logits_bias[0, 2] = 6
    inputs = writer.inputs(
        ["hari", "dia pulang hari itu", "satu dua", "baik", "buruk itu tiga", "empat", "a b"]
    )
    decoding = {"beams": 1, "min_tokens": 4, "max_tokens": 20, "no_repeat_ngram": 2}
    ours = writer.write(inputs, decoding)
    monkeypatch.setattr("ensue.models.generation.writer.greedy_search", None)
    assert ours == writer.write(inputs, decoding)
    assert len(set(map(len, ours))) > 2


def test_language_codes_of_each_family():
    nllb = dict.fromkeys(["ind_Latn", "zho_Hans", "zho_Hant", "min_Latn"], 0)
    found = [code_for(language, nllb, {}) for language in ("id", "min", "zho-Hant")]
    assert found == ["ind_Latn", "min_Latn", "zho_Hant"]
    assert code_for("ID", {"id": 0, "en": 1}, {}) == "id"
    assert code_for("ms", nllb, {"ms": "ind_Latn"}) == "ind_Latn"
    with pytest.raises(EnsueError, match=r"several tokens for 'zh'.*zho_Hans, zho_Hant\."):
        code_for("zh", nllb, {})


def test_an_unknown_language_is_not_taken_for_english(mbart):
    with pytest.raises(EnsueError, match=r"no token for 'jv'.*language_tokens.*id_ID"):
        writer_of(mbart.parent, "jv")


def test_a_script_that_the_vocabulary_lacks_is_refused(mbart):
    with pytest.raises(EnsueError, match="cannot spell 100% of the words in 'ru'"):
        writer_of(mbart.parent, "ru").check_vocabulary(["Она пошла домой"], "ru")


def test_an_encoder_is_refused(tiny_bert):
    with pytest.raises(EnsueError, match="no sequence-to-sequence model"):
        writer_of(tiny_bert)


@pytest.mark.parametrize("beams", [1, 2])
@pytest.mark.parametrize(("first", "opening"), [(False, ["</s>", "id_ID"]), (True, ["id_ID"])])
def test_training_and_decoding_open_the_decoder_alike(mbart, monkeypatch, first, opening, beams):
    writer, seen = writer_of(mbart.parent, language_token_first=first), []
    tokens, outputs = writer.tokenizer.convert_ids_to_tokens, writer.outputs(["hari itu", "dua"], 8)
    writer.network.model.register_forward_pre_hook(lambda _, __, given: seen.append(given), with_kwargs=True)
    writer.loss(writer.inputs(["satu", "dua"]), outputs)
    assert tokens(seen[0]["decoder_input_ids"][0].tolist()) == [*opening, "▁hari", "▁itu"]
    assert tokens(outputs[0]) == [*opening[1:], "▁hari", "▁itu", "</s>"]
    assert first_written(writer, monkeypatch, beams=beams)[: len(opening)] == opening


@pytest.mark.parametrize(("separate", "between", "last"), [(False, ".", ["."]), (True, "</s>", [])])
def test_what_stands_between_a_premises_sentences(mbart, separate, between, last):
    writer = writer_of(mbart.parent, separate_sentences=separate)
    [ids] = writer.premises([replace(counting_stories("id", 1)[0], context=("hari", "itu"))], 20)
    assert writer.tokenizer.convert_ids_to_tokens(ids) == ["id_ID", "▁hari", between, "▁itu", *last, "</s>"]
