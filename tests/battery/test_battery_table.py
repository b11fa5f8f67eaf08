"""The battery in a study, from a corpus to its table."""

import csv
import json
import random
from pathlib import Path

import pytest

import ensue
import in_process
from ensue.errors import EnsueError
from ensue.records.items import read_items
from toys import plan

pytestmark = pytest.mark.usefixtures("elsewhere")

COUNTING = """
from ensue.models.scorer import Scorer

KIND = {"setup": "counts on", "trains": TRAINS}


class Counting(Scorer):
    def score(self, items):
        return [(float(self.follows(item.context[-1], item.candidates[0])),) for item in items]

    def follows(self, before, after):
        (_, first, _, name), (_, second, _, other) = before.split()[:4], after.split()[:4]
        return name == other and int(second) == int(first) + 1


SCORER = Counting
"""
REVERSED = """
SAMPLES = ["documents"]


def damaged(sentences, draw):
    return sentences[::-1]
"""


def study(lengths, models=None, **battery):
    """Each sentence has its number and its document's name, and some words at random."""
    rng = random.Random(0)
    with Path("talks.jsonl").open("w") as file:
        for number, length in enumerate(lengths):
            fill = (" ".join(f"word{rng.randrange(500)}" for _ in range(5)) for _ in range(length))
            text = " ".join(f"Step {at} of talk{number} has {words} here." for at, words in enumerate(fill))
            print(json.dumps({"id": f"talk{number}", "text": text}), file=file)
    Path("scorers").mkdir(exist_ok=True)
    Path("scorers/counting.py").write_text(COUNTING.replace("TRAINS", "False"))
    Path("scorers/learning.py").write_text(COUNTING.replace("TRAINS", "True"))
    models = models or {"counting": {"kind": "counting"}}
    corpus = {"format": "jsonl", "path": "talks.jsonl", "language": "en"}
    return {"models": models, "corpora": {"talks": corpus | {"battery": {"models": list(models), **battery}}}}


def cells_of(config):
    return {place[:2]: cell for place, cell in in_process.table(config, "talks/battery").items()}


def test_an_untrained_model_is_tested_on_every_document_and_a_trained_one_on_the_unseen():
    config = study([26] * 12, {"counting": {"kind": "counting"}, "learning": {"kind": "learning"}})
    cells = cells_of(config)
    with Path("results/talks/battery.csv").open() as file:
        header, *rows = csv.reader(file)
    tests = ["shuffled", "blocks_2", "blocks_3", "blocks_4", "blocks_5", "swapped", "intruder", "moved"]
    assert header == ["model", *tests, "setup"]
    assert [row[0] for row in rows] == ["length (words)", "overlap (ngram)", "counting", "learning", "chance"]
    [training] = Path("results/datasets").glob("*.FW+10/train.jsonl")
    unseen = 12 - len({pair.document for pair in read_items(training)})
    for test in tests:
        assert (cells["counting", test]["value"], cells["counting", test]["n"]) == ("100.0", "12")
        assert 70 < float(cells["counting", test]["ci_low"]) < 75
        assert 0 < int(cells["learning", test]["n"]) == unseen
        length = cells["length (words)", test]
        assert length["value"] == cells["chance", test]["value"] == "50.0"
        assert "ties, counted as half: 12" in length["note"] and "wrong" not in length["note"]
    assert "has not seen" in cells["learning", "moved"]["setup"]

    tested = in_process.table(config, "talks/battery-significance")
    assert (
        tested["counting / moved", "length (words) / moved", "pairwise_accuracy_difference"]["value"]
        == "50.0"
    )
    [run] = Path("results/runs").glob("counting-*/untrained/seed-0")
    assert ensue.load_predictions(run)["score"].max() == 1


def test_a_corpus_too_short_for_pairs_has_a_battery_with_its_own_damage():
    Path("samplers").mkdir()
    Path("samplers/reversed.py").write_text(REVERSED)
    cells = cells_of(study([5, 5, 5, 3, 1], tests=["blocks_4", "blocks_5", "reversed"]))
    assert cells["counting", "reversed"]["value"] == "100.0"
    assert cells["counting", "blocks_4"]["n"] == "3"
    assert cells["counting", "blocks_5"]["status"] == "missing"
    assert "too short for the test: 2" in Path("results/talks/battery.md").read_text()


def test_it_is_built_by_default_only_where_a_corpus_names_it():
    config = study([4])
    assert "results/talks/battery.csv" in plan(**config).targets()
    del config["corpora"]["talks"]["battery"]
    unnamed = plan(**config)
    assert not [target for target in unnamed.targets() if "battery" in target]
    assert unnamed.score_tables["talks/battery"]["rows"][2:] == ["coherence", "counting"]
    config["corpora"]["talks"]["models"] = ["coherence"]
    assert plan(**config).score_tables["talks/battery"]["rows"][2:] == ["coherence"]


@pytest.mark.parametrize(
    ("battery", "message"),
    [
        ({"tests": ["shufled"]}, "shuffled"),
        ({"tests": ["exact"]}, "exact"),
        ({"sentences": 1}, "battery.sentences"),
        ({"configuration": "BW+10"}, "forward"),
    ],
)
def test_a_wrong_setting_is_refused(battery, message):
    with pytest.raises(EnsueError, match=message):
        plan(**study([4], **battery))
