import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import f1_score

from ensue.corpora.released_pairs import write_pairs
from ensue.errors import EnsueError
from ensue.models.calibration import stored_threshold
from ensue.models.encoders.likelihood import LikelihoodEncoder
from ensue.models.features import write_features
from ensue.models.pairs import labels_of, pairs_of
from ensue.models.run_folders import new_scorer
from ensue.models.scorer import Assets
from ensue.models.scorers.frozen import held_out_scores
from ensue.models.thresholds import learn_threshold
from ensue.records.items import Item, write_items
from ensue.records.predictions import read_predictions
from in_process import table
from tiny_models import tiny_causal
from toys import cells, plan, settings

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("elsewhere", "one_thread")]


def drawn(count, share, gap, seed):
    rng = np.random.default_rng(seed)
    labels = (np.arange(count) < share * count).astype(int)
    return rng.normal(size=count) + gap * labels, labels


def macro_f1(labels, scores):
    return f1_score(labels, np.ravel(scores) > 0, average="macro")


@pytest.mark.parametrize("share", [0.1, 0.5, 0.8])
def test_a_threshold_from_a_balanced_sample_is_near_the_best_for_any_share(share):
    threshold = learn_threshold(*drawn(1000, 0.5, 1.5, seed=0), share)
    scores, labels = drawn(5000, share, 1.5, seed=1)
    best = max(macro_f1(labels, scores - each) for each in np.linspace(-1, 2.5, 15))
    assert macro_f1(labels, scores - threshold) > best - 0.01


def test_the_usual_threshold_stays_unless_another_is_clearly_better():
    scores, labels = drawn(1000, 0.5, 1.5, seed=0)
    assert learn_threshold(scores, labels, 0.5, usual=0.75) == 0.75
    assert learn_threshold(scores, labels, 0.5, usual=2) == pytest.approx(0.75, abs=0.2)


def test_one_label_gives_no_threshold():
    with pytest.raises(EnsueError, match="both labels"):
        learn_threshold([1, 2], [1, 1], 1)


def numbered(name, values, labels):
    """Pairs whose candidate spells its score, and that share no word with any others."""
    return [
        Item(f"{name}{n}", (f"c{name}{n}",), (f"t{name}{n} {value:.4f}",), (int(label),), f"{name}{n}", "en")
        for n, (value, label) in enumerate(zip(values, labels, strict=True))
    ]


@pytest.mark.parametrize("trained_share", [0.5, 0.9])
def test_a_heads_threshold_suits_unbalanced_pairs(trained_share):
    scores, labels = drawn(2000, 0.9, 1.5, seed=1)
    train_scores, train_labels = drawn(600, trained_share, 1.5, seed=0)
    train, test = numbered("a", train_scores, train_labels), numbered("b", scores, labels)
    write_features(Path("x"), pairs_of([*train, *test]), np.concatenate([train_scores, scores])[:, None])
    write_items(Path("whole"), numbered("c", *drawn(100, 0.9, 1.5, seed=2)))
    assets = Assets(features=[Path("x")], sampled_from=[Path("whole")])
    scorer = new_scorer(settings("frozen", checkpoint="toy"), assets, 0)
    scorer.fit(train, [])
    best = max(macro_f1(labels, scores - each) for each in np.linspace(-1, 1, 9))
    assert macro_f1(labels_of(test), scorer.score(test)) > best - 0.02


def test_a_heads_folds_keep_twins_together():
    endings = [(f"good{n}", f"bad{n}") for n in range(12)]
    items = [
        Item(f"{n}{twin}", (f"context{n}{twin}",), own, labels, f"{n}{twin}", "en")
        for n, own in enumerate(endings)
        for twin, labels in (("a", (1, 0)), ("b", (0, 1)))
    ]
    inputs = np.repeat(np.eye(12), 2, axis=0)

    def memorise(seen, _):
        return {1.0: (seen.sum(0), 0.0)}

    scores, labels = held_out_scores(memorise, items, inputs, np.arange(24) % 2)
    assert len(labels) == 24 and not scores[1.0].any()


def corpus(name, language, shift=0, splits=("train", "test")):
    """Four in five pairs belong, and their scores lie well above the others'."""
    entry = {"format": "pairs", "language": language}
    for seed, split in enumerate(splits):
        scores, labels = drawn(50, 0.8, 12, seed)
        entry[split] = f"{name}-{split}.tsv"
        write_pairs(Path(entry[split]), numbered(name + split, scores + shift, labels))
    return entry


@pytest.fixture
def study(monkeypatch):
    def spelt(_, pairs):
        return np.array([[float(pair.candidate.split()[1]), 0, 1] for pair in pairs], dtype=np.float32)

    monkeypatch.setattr(LikelihoodEncoder, "__call__", spelt)
    tiny_causal(Path("causal"))
    corpora = {"home": corpus("home", "en"), "shifted": corpus("shifted", "it", shift=-20)}
    corpora["relabelled"] = {**corpora["home"], "language": "es"}
    corpora["alike"] = corpus("alike", "fr")
    corpora["bare"] = {"format": "pairs", "language": "pt", "test": corpora["shifted"]["test"]}
    return {
        "corpora": corpora,
        "skip": ["audit-encoder"],
        "models": {"small": {"kind": "likelihood", "checkpoint": "./causal", "train_items": 20}},
        "tables": {"scores": {"train": ["home"], "test": list(corpora), "models": ["small"]}},
    }


def test_another_language_is_calibrated_on_its_own_training_pairs(study):
    found = {column: cell for (_, column, _), cell in table(study).items()}
    (run,) = Path("results/runs").glob("small*/*/seed-0")
    scores = {
        name: [each.scores for each in read_predictions(run / f"predictions/{name}.jsonl")] for name in found
    }
    assert [float(found[name]["value"]) for name in ("home", "relabelled", "alike", "shifted")] == [1] * 4
    assert scores["relabelled"] == scores["alike"] == scores["home"]
    assert "calibrated on labelled training pairs of shifted" in found["shifted"]["setup"]
    # With no training pairs of its own, it keeps the trained threshold.
    assert "calibrated" not in found["bare"]["setup"]
    np.testing.assert_allclose(scores["bare"], np.array(scores["home"]) - 20, atol=1e-3)

    threshold = stored_threshold(run / "model", "it")
    np.testing.assert_allclose(scores["shifted"], np.array(scores["bare"]) - threshold, atol=1e-3)
    assert stored_threshold(run / "model", "", "shifted") == threshold
    assert stored_threshold(run / "model", "pt") == stored_threshold(run / "model", "") == 0
    record = json.loads((run / "model/run.json").read_text())
    (run / "model/run.json").write_text(json.dumps({**record, "chosen": {"threshold": 1}}))
    assert stored_threshold(run / "model", "it") == 0


def test_no_prediction_depends_on_the_other_test_pairs(study):
    study["tables"]["scores"]["test"] = ["shifted"]
    table(study)
    table({**study, "limit": 5})
    (run,) = Path("results/runs").glob("small*/*/seed-0")
    whole, few = (read_predictions(run / f"predictions/shifted{end}.jsonl") for end in ("", ".limit5"))
    assert len(few) == 5 and {(each.item, each.scores) for each in few} < {(x.item, x.scores) for x in whole}


def test_calibration_can_be_turned_off_and_its_pairs_are_checked_for_leaks(study):
    def inputs(config):
        jobs = plan(**config).jobs.of_stage("predict")
        return next(job.inputs for job in jobs if "/home." in job.outputs[0] and "shifted" in job.outputs[0])

    assert "results/datasets/shifted/apart/shifted.json" in inputs(study)["checks"]
    study["models"]["small"]["recentre"] = False
    assert "calibration" not in inputs(study)
    assert not any("calibrated" in cell["setup"] for cell in cells("scores/table", **study).values())


SCORER = """
import numpy, torch
from ensue import Scorer

KIND = {"setup": "own", "trains": True, "access": ["key"], "settings": {"key": {"type": "integer"}}}


class Own(Scorer):
    def fit(self, train, dev):
        return {"key": numpy.int64(self.access["key"]), "weights": torch.ones(2)}

    def load(self, folder):
        self.key = self.access["key"]

    def score(self, items):
        return NUMBERS([[self.key * (2 * item.labels[0] - 1)] for item in items])


SCORER = Own
"""


@pytest.mark.parametrize("numbers", ["numpy.float32", "torch.tensor"])
def test_a_users_scorer_has_its_access_settings_and_may_give_any_numbers(numbers):
    kind = "own_" + numbers.partition(".")[0]
    Path("scorers").mkdir()
    Path(f"scorers/{kind}.py").write_text(SCORER.replace("NUMBERS", numbers))
    config = {"corpora": {"home": corpus("home", "en")}, "models": {"own": {"kind": kind, "key": 7}}}
    (cell,) = table({**config, "tables": {"scores": {"test": ["home"], "models": ["own"]}}}).values()
    assert float(cell["value"]) == 1
    (record,) = Path("results/runs").glob("own*/*/*/model/run.json")
    assert json.loads(record.read_text())["chosen"] == {"key": 7, "weights": [1, 1]}
