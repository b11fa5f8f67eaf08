"""Every kind of model in a table of rated texts, and in a direct call."""

import csv
from pathlib import Path

import pytest

import ensue
import in_process
from chat_server import completion, serving
from ensue.corpora.released_pairs import write_pairs
from ensue.datasets.leaks import left_out
from ensue.errors import EnsueError
from ensue.records.items import Item
from ensue.records.predictions import read_predictions
from toys import cells, pairs, plan

pytestmark = pytest.mark.usefixtures("essays")

COLUMNS = {"id": "id", "text": "text", "ratings": ["rating"]}
TEXTS = {"essays": {"test": "essays.csv", "train": "essays.csv", "language": "en", "columns": COLUMNS}}
PAIRS = {"ready": {"format": "pairs", "language": "en", "train": "pairs.tsv"}}


def sentences(number):
    """The higher the rating, the more of the later sentences say good."""
    ends = ["good"] * (number % 4) + ["bad"] * (3 - number % 4)
    return [f"Essay {number} opens with topic{number} and with theme{number} too."] + [
        f"Then part{number}x{at} of essay {number} was all very {end}." for at, end in enumerate(ends)
    ]


@pytest.fixture
def essays(elsewhere):
    with Path("essays.csv").open("w", newline="") as file:
        rows = ([f"e{number}", " ".join(sentences(number)), number % 4] for number in range(12))
        csv.writer(file).writerows([["id", "text", "rating"], *rows])
    write_pairs(Path("pairs.tsv"), pairs(40))


def study(models, names=(), **table):
    table = {"test": ["essays"], "models": [*models, *names], **table}
    return {"texts": TEXTS, "corpora": PAIRS, "models": models, "tables": {"scores": table}}


def test_a_function_of_context_and_candidates_is_applied_along_the_text():
    def says_good(context, candidates):
        assert context
        return [float("good" in each) for each in candidates]

    result = ensue.evaluate(says_good, "essays.csv", columns=COLUMNS, language="en")
    own = result.cells[(result.cells["row"] == "says_good") & (result.cells["metric"] == "spearman")]
    assert own["value"].tolist() == [1]


def test_a_model_that_learnt_from_pairs_scores_texts_and_keeps_each_sentence(tiny_bert, one_thread):
    model = {"kind": "frozen", "checkpoint": str(tiny_bert), "precision": "fp32", "layers": 1}
    cell = in_process.table(study({"tiny": model}, train=["ready"]))["tiny on ready", "essays", "spearman"]
    assert cell["n"] == "12" and "applied along the text" in cell["setup"] and "ratings" not in cell["setup"]
    [file] = Path("results/runs").glob("tiny-*/ready/*/predictions/essays.jsonl")
    first = read_predictions(file)[0]
    assert [each.text for each in first.sentences] == sentences(0)
    assert first.scores[0] == pytest.approx(sum(each.score for each in first.sentences[1:]) / 3)


def test_a_text_that_the_training_pairs_quote_is_left_out():
    *context, candidate = sentences(5)
    write_pairs(Path("pairs.tsv"), [*pairs(8), Item("x", tuple(context), (candidate,), (1,), "x", "en")])
    config = study({}, ["xlmr"], train=["ready"])
    jobs = in_process.jobs_of(config).behind(["results/scores/table.csv"])
    [check] = (job for job in jobs if job.stage == "check_apart")
    in_process.build(config, check.outputs[0])
    assert left_out(check.outputs) == {"e5"}


def test_a_refused_text_is_left_out_and_counted():
    def answer(request):
        prompt = request["messages"][0]["content"]
        return completion("I cannot help." if "Essay 3 " in prompt else str(1 + prompt.count("good")))

    with serving(answer) as server:
        chat = {"kind": "prompt", "endpoint": server.address, "model": "toy"}
        cell = in_process.table(study({"chat": chat}))["chat", "essays", "spearman"]
    assert (cell["value"], cell["n"]) == ("1.0", "11") and "did not rate, left out: 1" in cell["note"]


def test_a_model_that_refuses_most_texts_gets_no_correlation():
    def answer(request):
        prompt = request["messages"][0]["content"]
        is_rated = any(f"Essay {number} " in prompt for number in range(5))
        return completion(str(1 + prompt.count("good")) if is_rated else "I cannot help.")

    with serving(answer) as server:
        chat = {"kind": "prompt", "endpoint": server.address, "model": "toy"}
        cell = in_process.table(study({"chat": chat}))["chat", "essays", "spearman"]
    assert (cell["status"], cell["value"]) == ("missing", "") and "7 of the 12 texts" in cell["note"]


def test_a_cell_says_what_its_model_can_learn_from():
    server = {"kind": "prompt", "endpoint": "http://127.0.0.1:1/v1", "model": "toy"}
    models = {"shown": server | {"shots": 2}, "worded": server | {"templates": "{context} {options}"}}
    planned = cells("scores/table", **study(models, ["lstm", "xlmr"], train=["essays", "ready"]))
    said = {row: cell.get("note") or cell["setup"] for (row, _, _), cell in planned.items()}
    assert "cannot learn from ratings" in said["lstm on essays"]
    assert "along the text" in said["lstm on ready"]
    assert said["xlmr on essays"].startswith("ridge") and said["xlmr on ready"].startswith("logistic")
    assert "expected rating" in said["shown on essays"] and "must be rated texts" in said["shown on ready"]
    assert "{text}" in said["worded"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"train": ["ted-en"], "configuration": "BW+10"}, "forward"),
        ({"train": ["id+ted-en"]}, "holds stories"),
    ],
)
def test_training_data_that_cannot_serve_is_refused(table, message):
    with pytest.raises(EnsueError, match=message):
        plan(**study({}, ["xlmr"], **table))
