import random
from dataclasses import replace

import pytest

import planted
from ensue.audit import datasets, findings
from ensue.audit.datasets import audit_dataset, audit_items
from ensue.audit.flaws import damage
from ensue.audit.run_comparisons import length_balanced
from ensue.corpora.released_pairs import read_pairs
from ensue.corpora.stories import read_stories
from ensue.datasets.samplers.length_matched import wrong_endings
from ensue.errors import EnsueError
from ensue.records.items import write_items

pytestmark = pytest.mark.slow

KINDS = pytest.mark.parametrize("pairs", [False, True], ids=["stories", "pairs"])


def verdicts(audit):
    return {name: cue["verdict"] for name, cue in audit["cues"].items()}


@KINDS
@pytest.mark.parametrize("seed", range(3))
def test_a_clean_dataset_passes(pairs, seed):
    audit = audit_items(planted.splits(seed=seed, pairs=pairs))
    assert set(verdicts(audit).values()) == {"none"}
    assert findings.headline(audit).startswith("No cue was found:")
    assert list(findings.flaw_findings(audit)) == []
    assert audit["cues"]["candidate alone"]["words"] == {"right": [], "wrong": []}


@KINDS
@pytest.mark.parametrize(
    ("plant", "cue", "innocent"),
    [
        (planted.longer, "length", "punctuation"),
        (lambda text: text[: len(text) // 3].strip(), "length", "punctuation"),
        (lambda text: text[:-1] + "!", "punctuation", "length"),
        (lambda text: "yes " + text[4:].strip(), "candidate alone", "length"),
    ],
)
def test_a_planted_cue_is_found_and_not_blamed_on_another(plant, cue, innocent, pairs):
    found = verdicts(audit_items(planted.splits(plant, pairs=pairs)))
    assert (found[cue], found[innocent]) == ("found", "none")


def test_the_words_say_which_way_a_cue_points():
    assert "the longer ending" in findings.headline(audit_items(planted.splits(planted.longer)))
    shorter = audit_items(planted.splits(lambda text: text[:8], pairs=True))
    assert "each candidate of at most 8 characters" in findings.cue_findings(shorter)[0]
    marked = audit_items(planted.splits(lambda text: "yes " + text[4:].strip()))
    assert "Words that mark a right candidate: yes" in findings.headline(marked)
    shortened = audit_items(planted.splits(lambda text: f"won't {text}"))
    assert shortened["cues"]["candidate alone"]["words"]["right"] == ["wonʼt"]


def test_a_cue_in_few_items_is_weak():
    audit = audit_items(planted.splits(lambda text: text[:-1] + "!", share=0.05))
    assert verdicts(audit)["punctuation"] == "weak"


@KINDS
def test_a_test_set_alone_is_cross_validated(pairs):
    marked = planted.items(300, 0, lambda text: text[:-1] + "!", pairs=pairs)
    audit = audit_items({"test": marked})
    assert verdicts(audit)["punctuation"] == "found"
    assert "cross-validated" in findings.basis(audit)
    assert set(verdicts(audit_items({"test": planted.items(300, 0, pairs=pairs)})).values()) == {"none"}


@KINDS
@pytest.mark.parametrize("sizes", [(0, 1), (1, 1), (2, 3)])
def test_a_tiny_dataset_is_not_called_clean(sizes, pairs):
    train, test = (planted.items(size, seed, pairs=pairs) for seed, size in enumerate(sizes))
    assert findings.headline(audit_items({"train": train, "test": test})).startswith("Too few items to tell")


def test_no_items_are_refused():
    with pytest.raises(EnsueError, match="no items"):
        audit_items({"test": []})


def test_repeats_and_overlap_are_counted_whatever_the_case_and_punctuation():
    train, test = planted.items(40, 0), planted.items(30, 1)
    test[0] = replace(test[0], context=tuple(f"{text.upper()}." for text in train[0].context))
    test[1] = replace(test[1], context=(*train[1].context, "extra"))
    test[2] = replace(test[2], candidates=("The end.", "the end"))
    test[3] = replace(test[3], document=train[3].document)
    audit = audit_items({"train": [*train, replace(train[5], id="again")], "test": test})
    flaws = {**audit["repeats"], **audit["overlap"]}
    assert {name: [each["item"] for each in flaw["examples"]] for name, flaw in flaws.items()} == {
        "repeated item": ["again"],
        "opposite answers": [],
        "equal candidates": ["1-2"],
        "same context": ["1-0"],
        "near-duplicate or twin": ["1-1"],
        "same document": [],
        "any": [],
    }
    assert audit["overlap"]["any"]["items"] == 2


@KINDS
def test_an_item_that_occurs_with_opposite_answers_is_reported(pairs):
    made = planted.items(20, 0, pairs=pairs)
    turned = replace(made[0], id="turned", labels=tuple(1 - label for label in made[0].labels))
    for splits in ({"test": [*made, turned]}, {"train": made, "test": [turned]}):
        reported = dict(findings.flaw_findings(audit_items(splits)))
        assert reported["Repeated with the opposite answer: 1 item."][0]["item"] == "turned"


def few_balanced_choices():
    made = planted.items(480, 0)
    shuffled = random.Random(0).sample(range(480), 480)
    return [
        replace(item, candidates=made[at // 24].candidates, labels=made[at].labels)
        for at, item in zip(shuffled, made, strict=True)
    ]


@pytest.mark.parametrize(
    "items",
    [planted.twins(400), wrong_endings(planted.items(400, 0)), few_balanced_choices()],
    ids=["twins", "length_matched", "stock endings"],
)
def test_endings_that_are_as_often_right_as_wrong_show_no_shortcut(items):
    audit = audit_items({"test": items})
    assert set(verdicts(audit).values()) == {"none"}
    assert audit["cues"]["stack"]["guessing_ties"][0] < 53


def test_pairs_from_a_training_document_overlap():
    made = planted.items(42, 0, pairs=True)
    assert audit_items({"train": made[:30], "test": made[30:]})["overlap"]["same document"]["items"] == 2


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("It is  long.", "double space"),
        ("It covers , roughly.", "space before a comma or full stop"),
        ("It is as high as .", "space before a comma or full stop"),
        ("Rome (; ) is old.", "empty brackets"),
        ("Salt &amp; pepper.", "leftover markup"),
        ("A <i>word</i>.", "leftover markup"),
        ("The cafÃ© shut.", "wrong encoding"),
        ("A bell\x07 rang.", "control character"),
        ("Vraiment ? Oui : 3 < 4 > 2 ; voilà !", None),
        ("Well ... a .22 rifle, then . . . nothing", None),
        ("SÃO PAULO, R&D; f(x).", None),
        ("彼は家に帰った。", None),
    ],
)
def test_damage_is_told_from_sound_text(text, sign):
    found = damage({"test": [replace(planted.items(1, 0)[0], context=(text,))]})
    assert [name for name, flaw in found.items() if flaw["items"]] == ([sign, "any"] if sign else [])


@KINDS
def test_length_says_nothing_on_the_balanced_subset(pairs):
    made = planted.splits(planted.longer, pairs=pairs)
    kept = [made["test"][at] for at in length_balanced(made["test"])]
    assert len(kept) > 100
    assert audit_items(made)["cues"]["length"]["guessing_ties"][0] > 60
    balanced = audit_items({"train": made["train"], "test": kept})["cues"]["length"]["guessing_ties"][0]
    assert balanced == pytest.approx(50, abs=3 if pairs else 0)
    backwards = made["test"][::-1]
    assert {backwards[at] for at in length_balanced(backwards)} == set(kept)


def test_an_audit_is_made_again_only_when_its_data_or_settings_change(tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(
        datasets, "audit_items", lambda splits, *_: calls.append(1) or {"n": len(splits["test"])}
    )
    dataset = {"files": {"test": str(tmp_path / "test.jsonl")}, "store": str(tmp_path / "audit.json")}
    for size, alpha, made in [(3, 0.05, 1), (3, 0.05, 1), (4, 0.05, 2), (4, 0.01, 3)]:
        write_items(tmp_path / "test.jsonl", planted.items(size, 0))
        assert audit_dataset(dataset, {"alpha": alpha, "margin": 5})["n"] == size
        assert len(calls) == made


def test_the_longer_ending_scores_73_on_the_indonesian_test_set(mirror):
    folder = mirror / "indocloze/data_id"
    audit = audit_items(
        {split: read_stories(folder / f"{split}.csv", "id") for split in ("train", "dev", "test")}
    )
    assert "Picking the longer ending scores 73.0" in findings.headline(audit)
    assert audit["cues"]["candidate alone"]["accuracy"][0] == pytest.approx(72, abs=1)
    assert audit["repeats"]["repeated item"]["items"] == 1


def test_the_released_wikipedia_pairs_show_deleted_text(mirror):
    pairs = read_pairs(mirror / "coherence/wiki/fr/forward/10/test.tsv", "fr", "after")
    assert damage({"test": pairs})["any"]["items"] / len(pairs) == pytest.approx(0.53, abs=0.05)


def test_a_cue_that_beats_chance_only_with_guesses_at_its_few_ties_says_so():
    audit = audit_items(planted.splits())
    audit["cues"]["word overlap"].update(
        {"verdict": "found", "accuracy": [52.8, 49.9, 55.7], "guessing_ties": [55.2, 52.4, 58.0], "ties": 1}
    )
    assert "guessing at those gives 55.2" in findings.headline(audit)
