import random
from dataclasses import replace

import numpy as np
import pytest

import planted
from ensue.audit.datasets import audit_items
from ensue.audit.items.entries import stored_entries
from ensue.audit.items.flags import ItemAudit
from ensue.audit.items.labels import suspect_labels
from ensue.corpora.rated_items import rated_item
from ensue.records.item_audits import CONTRADICTORY, DAMAGED, EQUAL, EXACT, GIVEAWAY, NEAR, NEARLY_EQUAL
from ensue.records.items import Item
from toys import ROOT

FILLER = planted.items(30, 0)
STORIES = {
    "en": (
        "Mira missed the early bus.|She walked to work through heavy rain.|Her boss lent her a towel."
        "|Everyone laughed at lunch.|Mira bought an umbrella that evening.|Mira sold her bus ticket.",
        "Mira",
        "Dewi",
    ),
    "ru": (
        "Маша опоздала на автобус.|Она шла на работу под дождём.|Начальник дал ей полотенце."
        "|За обедом все смеялись.|Вечером Маша купила новый зонт.|Маша продала свой билет.",
        "Маша",
        "Даша",
    ),
    "zh": (
        "小明今天早上错过了公交车。|他冒着大雨走路去上班。|老板借给他一条毛巾。|午饭时大家都笑了。"
        "|那天晚上小明下班以后去商店买了一把新的雨伞。|小明卖掉了车票。",
        "小明",
        "老王",
    ),
}


def story(id, text):
    *context, right, wrong = text.split("|")
    return Item(id, tuple(context), (right, wrong), (1, 0), id, "en")


def flags_of(items, writers=None, cues=False):
    """By id, the text of each kind of flag."""
    entries = stored_entries({"test": items})
    if writers:
        entries = [replace(each, writer=writer) for each, writer in zip(entries, writers, strict=True)]
    audit = ItemAudit(entries)
    audit.check_texts()
    if cues:
        audit.check_cues({"test": items}, audit_items({"test": items}), None, 0.05)
    flagged = (each for each in audit.records() if each["flags"])
    return {each["id"]: {flag["kind"]: flag["text"] for flag in each["flags"]} for each in flagged}


def kinds_of(items):
    return {id: set(own) for id, own in flags_of(items).items()}


@pytest.mark.parametrize(("text", "name", "other"), STORIES.values(), ids=STORIES)
def test_each_kind_of_duplicate_is_flagged_with_its_twin_in_any_script(text, name, other):
    original, renamed = story("a", text), story("b", text.replace(name, other))
    copy = replace(original, id="b", document="b")
    copies = [
        (EXACT, story("b", text.upper().replace(".", " !").replace("。", "！"))),
        (EXACT, replace(copy, candidates=copy.candidates[::-1], labels=(0, 1))),
        (NEAR, renamed),
        (NEAR, replace(copy, context=(" ".join(planted.WORDS[:25]), *copy.context[1:]))),
        (CONTRADICTORY, replace(copy, labels=(0, 1))),
        (CONTRADICTORY, replace(renamed, labels=(0, 1))),
    ]
    for kind, each in copies:
        flags = flags_of([original, *FILLER, each])
        assert {id: set(own) for id, own in flags.items()} == {"a": {kind}, "b": {kind}}
        assert "a (test)" in flags["b"][kind] and "b (test)" in flags["a"][kind]


def test_what_a_dataset_does_by_design_is_not_flagged():
    stories = [
        replace(each, context=(*each.context, planted.sentence(random.Random(each.id)))) for each in FILLER
    ]
    other = [replace(each, id=f"{each.id}b", document=f"{each.id}b") for each in stories]
    mirrored = [replace(each, context=("not", *each.context), labels=each.labels[::-1]) for each in other]
    second_question = [
        replace(each, candidates=new.candidates)
        for each, new in zip(other, planted.items(30, 1), strict=True)
    ]
    minimal = [replace(each, candidates=(each.context[0] * 2, each.context[0] * 2 + "s")) for each in stories]
    for items in ([*stories, *mirrored], [*stories, *second_question], minimal, planted.twins(60)):
        assert flags_of(items) == {}


def test_stories_from_a_template_are_not_flagged():
    draw, frame = (
        random.Random(0),
        "{0} went to the {1}.|{0} saw a {2} there.|{0} took it home.|{0} flew away.",
    )
    slots = {tuple(draw.choice(planted.WORDS[at : at + 12]) for at in (0, 20, 40)) for _ in range(60)}
    assert flags_of([story(str(at), frame.format(*own)) for at, own in enumerate(sorted(slots))]) == {}


def test_endings_that_are_alike_and_damaged_text_are_flagged():
    right = "She bought a new umbrella that evening."
    wrongs = {"same": right, "case": right.upper(), "slip": right.replace("ll", "l"), "other": "She sold it."}
    items = [
        replace(each, id=id, candidates=(right, wrong), labels=(1, 0))
        for each, (id, wrong) in zip(FILLER, wrongs.items(), strict=False)
    ]
    misread = "Привет".encode().decode("cp1252", "ignore")
    items += [replace(FILLER[5], id="misread", context=(misread,)), replace(FILLER[6], context=("«Voilà»…",))]
    flags = flags_of([*items, *FILLER[7:]])
    kinds = {"same": {EQUAL}, "case": {EQUAL}, "slip": {NEARLY_EQUAL}, "misread": {DAMAGED}}
    assert {id: set(own) for id, own in flags.items()} == kinds
    assert "“umbrella” against “umbrela”" in flags["slip"][NEARLY_EQUAL]


def test_pairs_and_rated_texts_have_duplicates_too():
    pairs = planted.items(40, 0, pairs=True)
    other_target = replace(pairs[2], id="other", candidates=("Something else.",), labels=(1,))
    copies = [replace(pairs[0], id="copy"), replace(pairs[1], id="flip", labels=(1 - pairs[1].labels[0],))]
    expected = {"0-0": {EXACT}, "copy": {EXACT}, "0-1": {CONTRADICTORY}, "flip": {CONTRADICTORY}}
    assert kinds_of([*pairs, other_target, *copies]) == expected
    text = STORIES["en"][0]
    texts = {
        "a": (text, "s"),
        "sibling": (f"{text} So it goes.", "s"),
        "b": (text.replace("bus", "tram"), "t"),
    }
    rated = [rated_item(id, own, [1], "en", source) for id, (own, source) in texts.items()]
    assert kinds_of(rated[:2]) == {}
    assert kinds_of(rated[::2]) == {"a": {NEAR}, "b": {NEAR}}


@pytest.mark.parametrize("pairs", [False, True])
def test_a_set_without_a_shortcut_has_no_giveaway(pairs):
    assert flags_of(planted.items(300, 3, pairs=pairs), "ABC" * 100, cues=True) == {}


def test_one_writers_habit_is_named_with_its_word():
    items = planted.items(300, 0)
    for at in range(20):
        texts = zip(items[at].candidates, items[at].labels, strict=True)
        items[at] = replace(items[at], candidates=tuple(t if label else f"sadly {t}" for t, label in texts))
    flags = flags_of(items, ["Ani"] * 25 + ["Budi"] * 275, cues=True)
    assert len(flags) <= 22
    assert all("“sadly” marks a wrong ending 100%" in flags[each.id][GIVEAWAY] for each in items[:20])


def test_a_length_cue_flags_the_items_that_it_decides():
    items = planted.items(200, 0, lambda text: f"{text} {text} {text}", share=0.5)
    entries = ItemAudit(stored_entries({"test": items}))
    entries.check_cues({"test": items}, audit_items({"test": items}), None, 0.05)
    for each in entries.records():
        right, wrong = (len(each["candidates"][each["labels"].index(label)]) for label in (1, 0))
        reasons = [flag["text"] for flag in each["flags"] if "(length)" in flag["text"]]
        assert each["margins"]["length"] == right - wrong
        if right - wrong > 50:
            assert reasons == [f"giveaway (length): the right ending is {right - wrong} characters longer"]
        elif right <= wrong:
            assert not reasons


def model(items, skill, seed, scale=1):
    noise = np.random.default_rng(seed).normal(size=(len(items), 2))
    return {at: scale * (skill * np.array(item.labels) + noise[at]) for at, item in enumerate(items)}


def with_flips(items, count):
    return [replace(each, labels=each.labels[::-1]) for each in items[:count]] + items[count:]


def test_wrong_labels_are_suspected_by_the_better_models_alone():
    items = planted.items(400, 0)
    models = {"a": model(items, 2.5, 1), "b": model(items, 2.5, 2, scale=100), "weak": model(items, 0.5, 3)}
    found = suspect_labels(with_flips(items, 20), models)
    assert found.models == ["a", "b"]
    assert found.flags.keys() >= set(range(20)) and len(found.flags) <= 22
    assert items[0].candidates[items[0].labels.index(1)] in found.flags[0]["text"]
    assert len(set(sorted(found.chances, key=found.chances.get)[-20:]) & set(range(20))) >= 18


@pytest.mark.parametrize("skill", [0, 1.2, 2.5])
def test_a_models_own_errors_are_seldom_taken_for_wrong_labels(skill):
    items = planted.items(600, 0)
    scores = model(items, skill, 1)
    choices = {at: (own == own.max()).astype(float) for at, own in scores.items()}
    assert len(suspect_labels(items, {"a": scores, "same": scores}).flags) <= 6
    assert suspect_labels(items, {"a": choices}).flags == {}


def test_bare_choices_are_believed_where_several_models_agree():
    items = planted.items(100, 0)
    choices = {at: np.array(item.labels, dtype=float) for at, item in enumerate(items)}
    assert suspect_labels(with_flips(items, 8), {"a": choices, "b": choices}).flags.keys() == set(range(8))


def test_faults_planted_in_indocloze_are_found(mirror, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from item_audit import indocloze, tally_faults

    for kind, tally in tally_faults(indocloze(mirror), 100, seed=0).items():
        assert tally.found >= 95 and tally.false < tally.others / 100, kind
