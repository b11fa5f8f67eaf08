"""Benchmarks in the layouts in which they are published."""

import json
from dataclasses import replace

import pytest

from ensue.corpora.answers import read_answers
from ensue.corpora.stories import read_stories
from ensue.datasets.derived import shorten
from ensue.datasets.groups import groups_of
from ensue.datasets.stories.collection import listed_stories
from ensue.datasets.stories.files import shuffle_candidates
from ensue.errors import EnsueError
from ensue.models.features import _key
from ensue.models.language.questions import questions_of
from ensue.models.pairs import Pair, in_reading_order, pairs_of
from ensue.models.scorer import Assets, Scorer
from ensue.models.scorers.overlap import OverlapScorer
from ensue.records.digests import digest
from ensue.records.items import Item, item_record, read_items, write_items

pytestmark = pytest.mark.slow

COPA = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE copa-corpus SYSTEM "copa.dtd">
<copa-corpus version="1.0">
  <item id="1" asks-for="cause" most-plausible-alternative="2">
    <p>The pavement was wet.</p><a1>The bakery closed.</a1><a2>It had rained.</a2>
  </item>
  <item id="2" asks-for="effect" most-plausible-alternative="1">
    <p>The baby dropped her spoon.</p><a1>It fell.</a1><a2>It turned to gold.</a2>
  </item>
</copa-corpus>
"""
COPA_COLUMNS = {
    "context": "{p|no_final_stop} {asks-for}",
    "endings": ["{a1|lower_first}", "{a2|lower_first}"],
    "answer": "most-plausible-alternative",
    "values": {"asks-for": {"cause": "because", "effect": "so"}},
    "keep": ["asks-for"],
}
ANLI_COLUMNS = {"context": "obs1", "following": "obs2", "endings": ["hyp1", "hyp2"], "answer": "*-labels.lst"}
GOALS = [
    {"goal": "To dry wet boots,", "sol1": "fill them with soup.", "sol2": "stuff them with newspaper."},
    {"goal": "To loosen a tight lid,", "sol1": "run it under hot water.", "sol2": "read it a poem."},
    {"goal": "To keep bread fresh,", "sol1": "leave it in the rain.", "sol2": "wrap it in a cloth."},
]
GOAL_COLUMNS = {"context": "goal", "endings": ["sol1", "sol2"], "answer": "dev-labels.lst"}
GAP = Item(
    "1", ("Ann went out.",), ("It snowed.", "A dog bit her."), (0, 1), "1", "en", following=("The dog ran.",)
)


def written(path, text):
    path.write_text(text if isinstance(text, str) else "\n".join(map(json.dumps, text)))
    return path


def answers(stories):
    return [story.labels.index(1) for story in stories]


@pytest.mark.parametrize("delimiter", ["\t", ";", "|"])
def test_a_table_without_a_header_has_its_columns_by_number(tmp_path, delimiter):
    rows = [["o", "Well, well, well, the lift broke. Greta", "walked.", "grew.", "0"]]
    rows.append(["i", "Oh, oh, oh, it pours. I", "melt.", "take an umbrella.", "1"])
    path = written(tmp_path / "items.txt", "\n".join(map(delimiter.join, rows)))
    columns = {"context": [2], "endings": [3, 4], "answer": 5, "answer_values": [0, 1], "keep": [1]}
    stories = read_stories(path, "en", columns)
    assert [story.context for story in stories] == [(row[1],) for row in rows]
    assert answers(stories) == [0, 1]
    assert [story.categories for story in stories] == [{"1": "o"}, {"1": "i"}]
    with pytest.raises(EnsueError, match="no column 6"):
        read_stories(path, "en", {**columns, "answer": 6})


def test_numbers_name_headers_where_a_table_has_them(tmp_path):
    path = written(tmp_path / "items.csv", "3,2,1\nIt sank.,It flew.,A bird woke.\n")
    (story,) = read_stories(path, "en", {"context": 1, "right": 2, "wrong": 3})
    assert (story.context, story.candidates) == (("A bird woke.",), ("It flew.", "It sank."))


def test_a_header_is_not_read_as_a_story(tmp_path):
    path = written(tmp_path / "items.csv", "Start,Good ending,Bad ending\nA bird woke.,It flew.,It sank.\n")
    with pytest.raises(EnsueError, match="row 1 looks like a header"):
        read_stories(path, "en", {"context": 1, "right": 2, "wrong": 3})


def test_xml_has_elements_and_attributes_as_columns(tmp_path):
    first, second = read_stories(written(tmp_path / "copa.xml", COPA), "en", COPA_COLUMNS)
    assert (first.id, first.context, first.labels) == ("1", ("The pavement was wet because",), (0, 1))
    assert in_reading_order(pairs_of([second])[0]) == ("The baby dropped her spoon so", "it fell.")
    assert second.categories == {"asks-for": "effect"}
    with pytest.raises(EnsueError, match="not well-formed XML"):
        read_stories(written(tmp_path / "cut.xml", COPA[:-30]), "en", COPA_COLUMNS)


def test_answers_may_have_a_file_of_their_own(tmp_path):
    table, columns = written(tmp_path / "dev.jsonl", GOALS), {**GOAL_COLUMNS, "answer_values": [0, 1]}
    with pytest.raises(EnsueError, match="no file of answers"):
        read_stories(table, "en", columns)
    written(tmp_path / "dev-labels.lst", "1\r\n0\r\n1\r\n\r\n")
    assert answers(read_stories(table, "en", columns)) == [1, 0, 1]
    written(tmp_path / "dev-labels.lst", "1\n0\n")
    with pytest.raises(EnsueError, match="2 lines for 3 items"):
        read_stories(table, "en", columns)


def test_each_table_of_a_folder_has_its_own_answers(tmp_path):
    for name, labels in {"a": "2\n1\n2", "b": "1\n1\n1"}.items():
        written(tmp_path / f"{name}.jsonl", GOALS)
        written(tmp_path / f"{name}-labels.txt", labels)
    stories = listed_stories(tmp_path, "en", {**GOAL_COLUMNS, "answer": "*-labels.txt"})
    assert answers(stories) == [1, 0, 1, 0, 0, 0]
    with pytest.raises(EnsueError, match="cannot hold the answers of both"):
        listed_stories(tmp_path, "en", {**GOAL_COLUMNS, "answer": "a-labels.txt"})


@pytest.mark.parametrize(("labels", "values"), [("010", "0, 1"), ("bAB", "A, B")])
def test_answers_that_count_otherwise_get_one_message(tmp_path, labels, values):
    rows = [{**row, "label": label} for row, label in zip(GOALS, labels, strict=True)]
    with pytest.raises(EnsueError) as caught:
        read_stories(written(tmp_path / "dev.jsonl", rows), "en", {**GOAL_COLUMNS, "answer": "label"})
    assert f"`answer_values: [{values}]`" in str(caught.value)
    assert "\n" not in str(caught.value)


def test_minimal_pairs_have_no_context_and_are_not_all_shuffled_alike(tmp_path):
    rows = [{"good": f"These {n} cats sleep.", "bad": f"This {n} cats sleep."} for n in range(2, 40)]
    pairs = read_stories(written(tmp_path / "pairs.jsonl", rows), "en", {"right": "good", "wrong": "bad"})
    assert in_reading_order(pairs_of(pairs)[0]) == ("", "These 2 cats sleep.")
    assert set(answers(map(shuffle_candidates, pairs))) == {0, 1}


def test_a_kept_column_must_be_there(tmp_path):
    rows = [{"context": ["A."], "candidates": ["B.", "C."], "label": 0, "Topic": "x"}]
    path = written(tmp_path / "items.jsonl", rows)
    assert read_stories(path, "en", {"keep": "topic"})[0].categories == {"topic": "x"}
    with pytest.raises(EnsueError, match="the column 'kind' is missing"):
        read_stories(path, "en", {"keep": ["kind"]})


def test_items_without_a_gap_are_stored_and_found_as_before(tmp_path):
    plain = replace(GAP, following=(), categories={"topic": "dogs"})
    assert list(item_record(plain)) == [
        "id",
        "context",
        "candidates",
        "labels",
        "document",
        "language",
        "side",
    ]
    assert _key(Pair(("A.",), "B.", "after")) == digest([["A."], "B.", "after"], 20)
    assert _key(pairs_of([GAP])[0]) != _key(pairs_of([plain])[0])
    write_items(tmp_path / "items.jsonl", [GAP])
    assert read_items(tmp_path / "items.jsonl") == [GAP]


def test_models_read_the_text_after_a_gap():
    assert in_reading_order(pairs_of([GAP])[0]) == ("Ann went out.", "It snowed. The dog ran.")
    ((snow, dog),) = OverlapScorer({}, Assets()).score([GAP])
    assert dog > snow == 0
    question = next(questions_of([GAP], [], {"system": None, "templates": None}))
    assert "Ann went out. _____ The dog ran." in question.messages[0]["content"]
    assert shorten(GAP, 0).whole_context == ()


def test_what_would_miss_the_text_after_a_gap_refuses_it():
    class Length(Scorer):
        def score(self, items):
            return [tuple(map(len, item.candidates)) for item in items]

    with pytest.raises(EnsueError, match="Length would not read it"):
        Length({}, Assets()).predictions_for([GAP])
    with pytest.raises(EnsueError, match="a template needs"):
        next(questions_of([GAP], [], {"system": None, "templates": "{context} {options}"}))


def test_the_harness_answers_with_the_text_after_the_gap(tmp_path):
    choices = [" A dog bit her. The dog ran.", " It snowed. The dog ran."]
    sample = {
        "doc": {},
        "arguments": {text: {"arg_0": "Ann went out.", "arg_1": text} for text in choices},
        "filtered_resps": [["-1", "False"], ["-2", "False"]],
    }
    assert read_answers(written(tmp_path / "samples.jsonl", [sample]), [GAP], ["1"]) == {"1": (-2.0, -1.0)}


def test_the_published_anli(samples):
    stories = read_stories(samples / "benchmarks/anli_dev.jsonl", "en", ANLI_COLUMNS)
    assert len(stories) == 1532
    assert stories[0].following == ("Ron is immediately fired for insubordination.",)
    assert answers(stories[:2]) == [0, 0]


def test_the_published_balanced_copa_has_its_twins_in_one_group(samples):
    stories = read_stories(samples / "benchmarks/balanced-copa-dev-all.xml", "en", COPA_COLUMNS)
    groups = dict(zip((story.id for story in stories), groups_of(stories), strict=True))
    assert len(stories) == 1000
    assert groups["1"] == groups["1001"] != groups["2"]


@pytest.mark.parametrize("language", ["ar", "en", "id", "sw", "zh"])
def test_the_published_xstorycloze(samples, language):
    def read(code):
        name = f"spring2016.val.{code}.tsv.split_20_80_eval.tsv"
        return read_stories(samples / "benchmarks/xstorycloze" / name, code)

    stories = read(language)
    assert len(stories) == 1511
    assert {(len(story.context), len(story.candidates)) for story in stories} == {(4, 2)}
    assert {story.id: story.labels for story in stories} == {story.id: story.labels for story in read("en")}
