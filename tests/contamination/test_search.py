"""Finding items in text. All texts here are model-written."""

import random
import runpy
import tracemalloc
import unicodedata

import pytest

from ensue.audit.contamination import search as searching
from ensue.audit.contamination.folding import folded
from ensue.audit.contamination.search import search
from ensue.corpora.raw_text import raw_text
from ensue.corpora.raw_text.pieces import RawReading, Text
from ensue.records.items import Item
from toys import ROOT


def story(context, right, wrong="Nothing else came of it.", id="1"):
    context = (context,) if isinstance(context, str) else tuple(context)
    return Item(id, context, (wrong, right), (0, 1), id, "en")


def sentence(seed, words=8):
    rng = random.Random(seed)
    return " ".join("".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=5)) for _ in range(words)) + "."


def long_story(number):
    return story([sentence(f"{number} {at}") for at in range(4)], sentence(f"{number} end"), id=str(number))


def told(item):
    return " ".join([*item.context, item.candidates[1]])


def found(items, *documents):
    matches = search(items, [Text(f"d{at}", text) for at, text in enumerate(documents)]).matches
    return {items[at].id: tuple(match) for at, match in matches.items()}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Işık İzmir'de ıslandı", "IŞIK İZMİR’DE ISLANDI"),
        ("Işık İzmir", "Işık İzmir".lower()),
        ("Straße ﬁnden", "STRASSE FINDEN"),
        ("ΟΔΟΣ ᾳ", "οδός ΑΙ"),
        ("ذَهَبَ الوَلَدُ إلى ١٢", "ذهـــب الولد الی 12"),
        ("שָׁלוֹם", "שלום"),
        ("我掏空了口袋。ＡＢ", "我 掏空\n了，口袋 ab"),
        ("ฉันทำน้ำหก", "ฉัน\u200bทํา น้ำ หก"),
        ("한국어 Việt", unicodedata.normalize("NFD", "한국어 Việt")),
        ("ガラス", "ｶﾞﾗｽ"),
        ("ﷺ", "صلى الله عليه وسلم"),
        ("Tom & Ann's <i>cat</i>", "Tom &amp; Ann&#39;s [cat](https://example.org/a)"),
        ("co\u00adoperate ❤️", "co-\noperate\ud800"),
    ],
)
def test_the_form_of_a_text_does_not_count(one, other):
    assert folded(one) == folded(other) != b""


@pytest.mark.parametrize(
    ("one", "other"), [("किताब", "कातिब"), ("口袋", "口代"), ("дом", "дым"), ("12", "13")]
)
def test_other_letters_do_count(one, other):
    assert folded(one) != folded(other)


def test_a_match_is_in_the_first_document_with_the_largest_share():
    item = long_story(1)
    most = " ".join(item.context)
    assert found([item], most) == {"1": ("d0", 0.8)}
    assert found([item], most, told(item).upper(), told(item)) == {"1": ("d1", 1)}


def test_an_item_must_stand_in_one_place():
    item = long_story(1)
    halves = " ".join(item.context[:2]), " ".join(item.context[2:])
    assert not found([item], *halves)
    assert not found([item], sentence("far", 200).join(halves))


def test_an_item_is_found_wherever_the_blocks_end(monkeypatch):
    monkeypatch.setattr(searching, "BLOCK", 50)
    items = [long_story(number) for number in range(20)]
    corpus = []
    for item in items:
        text = sentence(item.id, 1 + 7 * int(item.id)) + told(item)
        corpus += [Text(f"d{item.id}", text[at : at + 31], at > 0) for at in range(0, len(text), 31)]
    assert search(items, corpus).matches == {at: (f"d{at}", 1) for at in range(20)}


@pytest.mark.parametrize(
    ("premise", "right", "wrong", "neighbour"),
    [
        ("The pot cracked.", "Soup ran out.", "It sang.", "The pot cracked. Nobody cared."),
        ("锅裂开了。", "汤流了出来。", "它唱歌了。", "锅裂开了。没有人在意。"),
        ("หม้อใบนั้นแตก", "น้ำแกงไหลออกมา", "มันร้องเพลง", "หม้อใบนั้นแตก ไม่มีใครสนใจ"),
    ],
)
def test_a_short_item_needs_its_premise_and_its_answer(premise, right, wrong, neighbour):
    item = story(premise, right, wrong)
    assert not found([item], neighbour, right)
    assert found([item], neighbour, f"{right} because {premise}") == {"1": ("d1", 1)}
    assert found([item], f"premise: {premise} choice1: {wrong} choice2: {right}") == {"1": ("d0", 1)}


def test_common_phrases_that_meet_are_no_copy_without_the_wrong_ending():
    item = story("Thank you so much.", "You are welcome.", "Go away.")
    everyday = ["Thank you so much, Ann.", "You are welcome here."] * 3
    assert not found([item], "Thank you so much! You are welcome!", *everyday)
    assert found([item], *everyday, "Thank you so much. Go away. You are welcome.") == {"1": ("d6", 1)}


def test_an_item_of_a_few_letters_is_not_looked_for():
    findings = search([story("Yes?", "No.")], [Text("d", "Yes? No.")])
    assert (findings.matches, findings.too_short) == ({}, [0])


@pytest.mark.parametrize("form", ["{notice} {own}", "{own} {notice}", "{own} {notice} {own}"])
def test_boilerplate_flags_no_item(form):
    notice = sentence("notice", 60)
    contexts = [form.format(notice=notice, own=sentence(at, 3 + at % 4)) for at in range(12)]
    items = [story(text, sentence(-1 - at, 3), id=str(at)) for at, text in enumerate(contexts)]
    assert found(items, notice, told(items[5])) == {"5": ("d1", 1)}


def test_a_connective_that_the_template_added_need_not_be_there():
    premises = [sentence(at, 4) for at in range(8)]
    items = [story(f"{text} because", sentence(-1 - at, 3), id=str(at)) for at, text in enumerate(premises)]
    assert found(items, f"{premises[2]} {items[2].candidates[1]}") == {"2": ("d0", 1)}


def test_pairs_of_both_labels_are_found_by_their_context():
    context = tuple(sentence(at) for at in range(2))
    pairs = [Item(str(label), context, (sentence(f"c{label}", 20),), (label,), "d", "en") for label in (0, 1)]
    assert found(pairs, " ".join([*context, *pairs[1].candidates])).keys() == {"0", "1"}


@pytest.mark.parametrize(("name", "start", "end"), [("one.txt", "", ""), ("one.jsonl", '{"text": "', '"}')])
def test_one_huge_line_is_not_held_in_memory(tmp_path, name, start, end):
    item, path = long_story(1), tmp_path / name
    path.write_text(start + sentence("filler", 100) * 30_000 + told(item) + end)
    tracemalloc.start()
    matches = search([item], raw_text(path, RawReading())).matches
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert matches[0].share == 1
    assert peak < path.stat().st_size / 2


def test_items_planted_in_real_text_are_found(mirror, samples, tmp_path):
    benchmark = runpy.run_path(str(ROOT / "benchmarks/contamination.py"))
    for items, text in (benchmark["indocloze"](mirror), benchmark["xcopa"](mirror, "zh")):
        assert benchmark["accuracy"](items, text, tmp_path).meets_targets
