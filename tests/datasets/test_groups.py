import random
import string
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

import pytest

import planted
from ensue.datasets import similar_sets as search
from ensue.datasets.derived import select
from ensue.datasets.folds import folds_of
from ensue.datasets.groups import groups_of
from ensue.datasets.samplers.length_matched import wrong_endings
from ensue.datasets.wording import wording
from ensue.records.items import Item

STORIES = planted.items(100, 0)
INSTRUCTION = "Read the following short story with care, and then choose the ending that fits it best."


def story(id, context, right, wrong="Nothing happened."):
    return Item(id, (context,), (right, wrong), (1, 0), id, "en")


def sizes(items):
    """How many groups there are of each size."""
    return Counter(Counter(groups_of(items)).values())


def with_ending(item, text, label):
    candidates = tuple(
        text if own == label else each for each, own in zip(item.candidates, item.labels, strict=True)
    )
    return replace(item, candidates=candidates)


def test_unrelated_items_keep_the_names_of_their_documents():
    for items in (STORIES, planted.items(100, 0, pairs=True), []):
        assert groups_of(items) == [item.document for item in items]


@pytest.mark.parametrize("count", [2, 20])
def test_a_story_listed_with_many_wrong_endings_is_one_group(count):
    listed = [
        replace(with_ending(item, f"wrong {item.id} {n}", 0), id=f"{item.id}/{n}", document=f"{item.id}/{n}")
        for item in STORIES[:count]
        for n in range(30)
    ]
    assert sizes(listed) == {30: count}


@pytest.mark.parametrize(
    ("context", "word", "other", "ending"),
    [
        (
            "Mira missed the early bus, so she walked to work through heavy rain.",
            "bus",
            "tram",
            "She got wet.",
        ),
        ("Mira ran.", "Mira", "Dewi", "She fell."),
        ("小明今天早上去市场买了很多新鲜的水果。", "水果", "蔬菜", "他很高兴。"),
        ("เขาไปตลาดเพื่อซื้อผลไม้", "ผลไม้", "ปลา", "เขากลับบ้าน"),
    ],
)
def test_a_story_with_one_word_changed_is_its_kin(context, word, other, ending):
    versions = [story("a", context, ending), story("b", context.replace(word, other), ending)]
    assert groups_of([*versions, *STORIES])[:2] == groups_of(versions) == ["a", "a"]


def test_many_versions_of_one_story_are_no_template():
    words = INSTRUCTION.split()
    versions = [
        story(f"v{n}", " ".join([*words[: n % 16], f"new{n}", *words[n % 16 + 1 :]]), "The end.")
        for n in range(30)
    ]
    assert sizes([*versions, *planted.items(400, 0)]) == {30: 1, 1: 400}


def test_a_few_stories_in_many_versions_are_no_templates():
    draw = random.Random(0)
    items = []
    for number in range(5):
        words, ending = draw.sample(planted.WORDS, 24), planted.sentence(draw)
        for version in range(40):
            context = " ".join([*words[:3], f"new{version}", *words[4:]])
            items.append(story(f"{number}/{version}", context, ending, planted.sentence(draw)))
    assert sizes(items) == {40: 5}


@pytest.mark.parametrize(("passages", "questions"), list(product([2, 8, 60], [7, 8, 20, 21, 50])))
def test_a_passage_is_one_group_however_many_questions_it_has(passages, questions):
    items = planted.questions(passages, questions)
    assert sizes(items) == {questions: passages}
    edited = [planted.edited(item, f"new{at}") for at, item in enumerate(items)]
    assert sizes(items + edited) == {2 * questions: passages}


def test_stories_with_the_same_endings_are_kin_unless_those_are_short():
    def with_endings(*endings):
        return [*(replace(item, candidates=endings, labels=(1, 0)) for item in STORIES[:2]), *STORIES[2:]]

    assert sizes(with_endings("She sold the old boat.", "She rowed to Bali.")) == {2: 1, 1: 98}
    assert sizes(with_endings("She was happy.", "She was sad.")) == {1: 100}


def test_twins_are_kin_as_stories_and_as_pairs():
    items = planted.twins(100)
    assert sizes(items) == {2: 50}
    pairs = [
        replace(item, id=item.id + text, candidates=(text,), labels=(label,))
        for item in items
        for text, label in zip(item.candidates, item.labels, strict=True)
    ]
    assert sizes(pairs) == {4: 50}


@pytest.mark.parametrize("count", [12, 100])
@pytest.mark.parametrize(
    "change",
    [
        lambda item: with_ending(item, "None of these", 0),
        lambda item: with_ending(item, "None of these", 1),
        lambda item: replace(item, candidates=("yes", "no")),
        lambda item: replace(item, context=()),
        lambda item: replace(item, context=("Which is right?",)),
        lambda item: replace(item, context=(INSTRUCTION,)),
        lambda item: replace(item, context=(f"{INSTRUCTION} {item.context[0]}",)),
        lambda item: replace(item, context=(f"{INSTRUCTION} {item.context[0]}",), candidates=("yes", "no")),
        lambda item: story(item.id, f"Story {item.id} is about a girl who went out.", f"End {item.id}"),
    ],
)
def test_what_many_items_share_makes_no_group(change, count):
    assert sizes(list(map(change, STORIES[:count]))) == {1: count}


@pytest.mark.parametrize(
    ("count", "choices"),
    [
        (6, [("yes", "no")]),
        (60, [("he", "she"), ("was", "were"), ("is", "are"), ("as a result", "on the other hand")]),
        (100, list(combinations(["Ani", "Budi", "Citra", "Dewi", "Eko", "Fajar", "Gita", "Hadi"], 2))),
    ],
)
def test_candidates_from_a_word_list_make_no_twins(count, choices):
    draw = random.Random(0)
    items = [replace(item, candidates=draw.choice(choices)) for item in STORIES[:count]]
    assert sizes(items) == {1: count}


def test_twins_may_have_endings_of_one_word():
    items = [replace(item, candidates=("Uyudu.", "Kalktı."), labels=(1, 0)) for item in STORIES[:2]]
    assert sizes([items[0], replace(items[1], labels=(0, 1)), *STORIES[2:]]) == {2: 1, 1: 98}


@pytest.mark.parametrize("passage", [("Thank you very much.",), (INSTRUCTION,)])
def test_a_stock_passage_does_not_join_talks(passage):
    pairs = planted.items(16, 0, pairs=True)
    pairs[::4] = [replace(pair, context=passage) for pair in pairs[::4]]
    assert sizes(pairs) == {4: 4}


def borrowing(items):
    """Each story's wrong ending is the right one of the next."""
    rights = [item.candidates[item.labels.index(1)] for item in items]
    return [with_ending(item, text, 0) for item, text in zip(items, [*rights[1:], rights[0]], strict=True)]


@pytest.mark.parametrize("borrow", [wrong_endings, borrowing])
def test_borrowed_endings_neither_chain_the_groups_nor_cross_the_folds(borrow):
    items = borrow(STORIES)
    assert max(sizes(items)) <= 2
    folds = list(folds_of(items, 4))
    assert sorted(at for held, _ in folds for at in held) == list(range(100))
    for held, rest in folds:
        hidden, learnt = ({text for at in part for text in items[at].candidates} for part in (held, rest))
        assert len(rest) >= 25 and hidden.isdisjoint(learnt)


def test_a_stock_candidate_takes_nothing_from_a_fold():
    items = [with_ending(item, "None of these", 0) for item in STORIES]
    assert [len(rest) for _, rest in folds_of(items, 4)] == [75] * 4


def test_a_held_out_dev_set_takes_whole_groups():
    items = planted.twins(100)
    held, rest = ({frozenset(item.candidates) for item in select(items, held_out=x)} for x in (True, False))
    assert (len(held), len(rest)) == (10, 40)


def test_the_order_of_the_items_makes_no_difference():
    items = [*planted.twins(40), *wrong_endings(planted.items(41, 1))]
    shuffled = random.Random(0).sample(items, len(items))
    assert dict(zip(shuffled, groups_of(shuffled), strict=True)) == dict(
        zip(items, groups_of(items), strict=True)
    )


@pytest.mark.parametrize("few_pairs", [0, 20_000])
@pytest.mark.parametrize("threshold", ["0.2", "0.5", "0.6", "0.8", "1"])
def test_the_search_misses_no_pair(threshold, few_pairs, monkeypatch):
    monkeypatch.setattr(search, "_FEW_PAIRS", few_pairs)
    monkeypatch.setattr(search, "_LARGE_PART", 1)
    rng, least = random.Random(0), Fraction(threshold)
    words = [str(number) for number in range(int(40 / least**2))]
    sets = [set(rng.sample(words, rng.randint(0, 12))) for _ in range(100)]
    sets += [each ^ set(rng.sample([*sorted(each), *words[:3]], rng.randint(0, 3))) for each in sets]
    expected = search.Partition(len(sets))
    for (one, first), (other, second) in combinations(enumerate(sets), 2):
        if first and len(first & second) >= least * len(first | second):
            expected.join(one, other)
    assert 1 < len(expected.parts()) < len(sets)
    assert search.similar_sets(sets, float(least)) == expected.parts()


NAMES = ["Ani", "Budi", "Citra", "Dewi", "Eko", "Fajar", "Gita", "Hadi", "Ika", "Joko", "Kiki", "Lina"]
FRAMES = [
    ("{} took {} to the {}.", "Then {} sold them."),
    ("{} never found any {} in that {}.", "So {} was sad."),
    ("{}把{}带到了{}。", "然后{}很高兴。"),
]


@pytest.mark.parametrize(("count", "frames"), [(12, 1), (30, 1), (100, 1), (60, 3), (400, 3)])
def test_very_short_items_from_a_template_are_no_near_duplicates(count, frames):
    slots = list(product(NAMES, planted.WORDS[:10], planted.WORDS[10:20]))
    items = []
    for at, words in enumerate(random.Random(0).sample(slots, count)):
        context, ending = FRAMES[at % frames]
        items.append(story(str(at), context.format(*words), ending.format(words[0])))
    assert sizes(items) == {1: count}


def test_a_copy_is_found_in_a_template_whose_slots_seldom_agree():
    draw, frame = random.Random(0), "{} took the {} and the {} from the {} to the {}."
    slots = [draw.sample(planted.WORDS, 5) for _ in range(100)]
    slots.append(["Mira", *slots[0][1:]])
    items = [story(str(at), frame.format(*own), f"It was {own[1]}.") for at, own in enumerate(slots)]
    assert sizes(items) == {2: 1, 1: 99}


def test_ascii_text_has_the_words_that_it_has_beside_other_letters():
    for mark in string.punctuation + " 7":
        text = f"One{mark}two {mark}{mark} 3{mark}"
        assert (*wording(text), "é") == wording(f"{text} é")
