import itertools
import multiprocessing
import shutil
import threading
import time
from pathlib import Path

import pytest
import torch
import transformers

import in_process
from chat_server import completion, is_second, knowing, serving
from ensue import load_predictions
from ensue.errors import EnsueError
from ensue.models.language.questions import questions_of
from ensue.models.scorer import Assets
from ensue.models.scorers.prompt import PromptScorer
from ensue.studies.status import statuses
from small_study import SIZES, TABLE, write_study
from tiny_models import tiny_causal
from toys import pairs, record_of, settings, stories

pytestmark = pytest.mark.slow

KEY = "sk-a-key-for-tests"
QUESTIONS = 2 * SIZES["test"]


@pytest.fixture
def server():
    with serving() as running:
        yield running


@pytest.fixture
def config(elsewhere, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    served = {"kind": "prompt", "endpoint": server.address, "model": "toy", "retries": 2}
    served["key_variable"] = "OPENAI_API_KEY"
    return write_study(elsewhere, ["served"]) | {"models": {"served": served}}


def values(config):
    return {metric: float(cell["value"]) for (*_, metric), cell in in_process.table(config).items()}


def first_then(first, later=knowing):
    turns = itertools.count()
    return lambda request: later(request) if next(turns) else first(request)


def test_a_server_is_asked_each_rotation_once_and_its_key_is_never_stored(config, server):
    assert values(config)["accuracy"] == 100
    assert [each["key"] for each in server.requests] == [f"Bearer {KEY}"] * QUESTIONS
    assert not [file for file in Path().rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()]
    shutil.rmtree("results")
    assert values(config)["accuracy"] == 100 and len(server.requests) == QUESTIONS


def test_a_model_that_always_says_a_scores_chance(config, server):
    server.answer = lambda _: completion("A")
    found = values(config)
    assert (found["accuracy"], found["consistency"]) == (50, 0) and found["position_bias"] > 0
    assert load_predictions(next(Path("results/runs").glob("*/*/*"))).correct.mean() == 0.5


def test_another_address_makes_a_table_stale_and_stops_the_run_until_it_is_declared(config, server, capsys):
    small, entry = config | {"limit": 5}, config["models"]["served"]
    values(small)
    with serving() as moved:
        entry["endpoint"] = moved.address
        assert [why for why in statuses(small).values() if "endpoint" in why]
        with pytest.raises(SystemExit):
            values(small)
        assert "`same_model: true`" in capsys.readouterr().err and not moved.requests
        entry["same_model"] = True
        assert values(small)["accuracy"] == 100 and not moved.requests
        values(config)
    assert (len(server.requests), len(moved.requests)) == (10, QUESTIONS - 10)
    entry["endpoint"] = server.address
    assert in_process.build(config, TABLE) == []


@pytest.mark.parametrize("secret", [{"api_key": KEY}, {"extra_headers": {"Authorization": f"Bearer {KEY}"}}])
def test_replies_stay_in_use_when_a_key_is_moved_out_of_parameters(config, server, monkeypatch, secret):
    small, entry = config | {"limit": 2}, config["models"]["served"]
    with monkeypatch.context() as release:
        release.setattr("ensue.studies.own_models._refuse_keys", lambda _: None)
        entry["parameters"] = {"top_p": 1, **secret}
        values(small)
    entry["parameters"] = {"top_p": 1}
    assert values(small)["accuracy"] == 100 and len(server.requests) == 4
    entry["parameters"] = {"top_p": 0.5}
    assert values(small)["accuracy"] == 100 and len(server.requests) == 8
    shutil.rmtree("results")
    entry["parameters"] = {"top_p": 1}
    assert values(small)["accuracy"] == 100 and len(server.requests) == 8


def test_a_new_model_version_is_asked_anew(config):
    assert values(config)["accuracy"] == 100
    with serving(lambda _: completion("A")) as other:
        config["models"]["served"] |= {"endpoint": other.address, "model_version": "v2"}
        assert values(config)["accuracy"] == 50 and len(other.requests) == QUESTIONS


def test_refusals_and_unreadable_replies_count_as_wrong_and_are_shown(config, server):
    replies = iter(["I'm sorry, I cannot help with that."] * 3 + ["Hmm."])

    def answer(request):
        text = "Hmm." if is_second(request) else next(replies, "")
        return completion(text) if text else knowing(request)

    server.answer = answer
    found = values(config)
    assert (found["accuracy"], found["refused"], found["unreadable"]) == (90, 3, 1)
    assert "3 refused, 1 unreadable" in Path("results/scores/table.md").read_text()


def test_a_busy_server_is_asked_again_when_it_says(config, server):
    times = []

    def answer(request):
        times.append(time.monotonic())
        return knowing(request) if times[1:] else (429, {"Retry-After": "1"}, "{}")

    server.answer = answer
    assert values(config)["accuracy"] == 100 and times[1] - times[0] >= 1


@pytest.mark.parametrize(
    "fault",
    [
        lambda request: time.sleep(1.5) or knowing(request),
        lambda _: (200, {}, '{"choices": [{"mess'),
        lambda _: (200, {}, "<html>Log in</html>"),
        lambda _: (503, {"Retry-After": "0.01"}, ""),
    ],
    ids=["slow", "cut", "page", "down"],
)
def test_one_failure_costs_one_request(config, server, fault):
    config["models"]["served"]["timeout"] = 1
    server.answer = first_then(fault)
    assert values(config)["accuracy"] == 100 and len(server.requests) > QUESTIONS


@pytest.mark.parametrize(("status", "advice"), [(401, "Check the key in OPENAI"), (404, "model's name, toy")])
def test_a_wrong_key_or_name_stops_at_once(config, server, capsys, status, advice):
    server.answer = lambda _: (status, {}, f'{{"error": {{"message": "No: {KEY}"}}}}')
    with pytest.raises(SystemExit):
        values(config)
    message = capsys.readouterr().err
    assert advice in message and KEY not in message and len(server.requests) == 1


def test_a_parameter_that_the_server_refuses_is_left_out(config, server):
    refusal = 400, {}, '{"error": {"message": "logprobs is not supported"}}'
    server.answer = lambda request: refusal if "logprobs" in request else knowing(request)
    assert values(config)["accuracy"] == 100 and len(server.requests) == QUESTIONS + 1


def test_a_killed_run_keeps_its_replies(config, server):
    config["models"]["served"]["concurrency"] = 1
    reached = threading.Event()

    def answer(request):
        if len(server.requests) == 11:
            reached.set()
            job.join()
        return knowing(request)

    server.answer = answer
    job = multiprocessing.get_context("spawn").Process(target=in_process.build, args=(config, TABLE))
    job.start()
    assert reached.wait(120)
    job.kill()
    assert values(config)["accuracy"] == 100 and len(server.requests) == QUESTIONS + 1


def test_templates_and_seeds_give_a_spread_and_shots_come_from_train(config, server):
    templates = ["{context}\n{options}", "Odd: {context}\n{options}"]
    config["models"]["served"] |= {"templates": templates, "shots": 2}
    server.answer = lambda each: (
        completion("A") if "Odd" in each["messages"][-1]["content"] else knowing(each)
    )
    cell = in_process.table(config)["served", "mine", "accuracy"]
    assert (float(cell["value"]), float(cell["std"])) == (75, 25)
    shot, answer, _, second, _ = (each["content"] for each in server.requests[0]["messages"])
    assert (answer, second) == ("A", "B") and shot.split("\n")[1].endswith("good")
    assert " 0 " in shot.split("\n")[0]


def test_pairs_are_asked_with_yes_and_no_in_both_orders(server):
    def answer(request):
        text = request["messages"][-1]["content"]
        return completion(text[text.index(". Yes" if "good" in text else ". No") - 1])

    server.answer, items = answer, pairs(6, side="before")
    scorer = PromptScorer(settings("prompt", endpoint=server.address, model="toy"), Assets())
    scorer.access = {"endpoint": server.address}
    assert [score > 0 for (score,) in scorer.score(items)] == [bool(item.labels[0]) for item in items]
    assert "directly before" in server.requests[0]["messages"][0]["content"] and len(server.requests) == 12


def test_a_constrained_local_model_gives_its_letters_probabilities(tmp_path):
    folder, own, items = (
        tiny_causal(tmp_path),
        settings("prompt", checkpoint="x", precision="fp32", constrain="always"),
        stories(3),
    )
    found = PromptScorer(own, Assets(checkpoint=[record_of(folder)])).predictions_for(items)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModelForCausalLM.from_pretrained(folder)
    expected = []
    for question in questions_of(items, [], own):
        inputs = tokenizer.apply_chat_template(question.messages, return_tensors="pt", return_dict=True)
        with torch.no_grad():
            logits = network(inputs["input_ids"]).logits[0, -1, tokenizer.convert_tokens_to_ids(["a", "b"])]
        expected.append(logits.softmax(0).tolist())
    for prediction, first, turned in zip(found, expected[::2], expected[1::2], strict=True):
        assert sum(prediction.rotations, ()) == pytest.approx([*first, *turned[::-1]], abs=1e-4)


def test_two_servers_may_not_share_a_models_name(config):
    config["models"]["other"] = config["models"]["served"] | {"endpoint": "http://localhost:1/v1"}
    with pytest.raises(EnsueError, match="would share their replies"):
        in_process.jobs_of(config)
