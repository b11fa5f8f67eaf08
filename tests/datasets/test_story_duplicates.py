from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ensue.datasets.groups import kin_by_text
from ensue.datasets.similar_sets import similar_sets
from ensue.datasets.stories.duplicates import duplicate_key
from ensue.records.items import Item


def story(context, candidates=("Good.", "Bad."), labels=(1, 0)):
    return Item("s", (context,), candidates, labels, "s", "en")


def test_case_punctuation_and_ending_order_make_no_new_story():
    key = duplicate_key(story("Rani went home, alone."))
    assert duplicate_key(story("rani went home alone", ("bad", "good!"), (0, 1))) == key
    assert duplicate_key(story("Rani went home, alone.", labels=(0, 1))) != key
    assert duplicate_key(story("Alone, Rani went home.")) != key
    assert duplicate_key(story("वह आया")) != duplicate_key(story("वह आयी"))


@pytest.mark.parametrize(
    "contexts",
    [
        [
            "Rani lost her key. Rani rang the bell.",
            "Rani ate her soup.",
            "Sari lost her key. Sari rang the bell.",
        ],
        [
            "小明今天早上去学校上课，路上买了包子。",
            "奶奶在院子里种花。",
            "小红今天早上去学校上课，路上买了包子。",
        ],
    ],
)
def test_a_changed_name_makes_a_near_duplicate(contexts):
    stories = [replace(story(context), document=context) for context in contexts]
    assert {frozenset(kin) for kin in kin_by_text(stories)} == {frozenset([0, 2])}


@given(
    st.lists(st.sets(st.sampled_from("abcdefghijkl"), min_size=1), max_size=25),
    st.sampled_from(["0.3", "0.5", "0.6", "0.7", "1"]),
)
def test_the_groups_are_those_of_comparing_every_pair(vocabularies, threshold):
    expected = [{at} for at in range(len(vocabularies))]
    for (i, a), (j, b) in combinations(enumerate(vocabularies), 2):
        if Fraction(len(a & b), len(a | b)) >= Fraction(threshold):
            joined = expected[i] | expected[j]
            expected = [joined if at in joined else group for at, group in enumerate(expected)]
    groups = similar_sets(vocabularies, float(threshold))
    assert set(map(frozenset, groups)) == set(map(frozenset, expected))
