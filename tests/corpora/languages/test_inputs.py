"""Invented inputs with one fault each, through `ensue inspect`."""

import json
from pathlib import Path

import pytest

from ensue.cli import main
from ensue.corpora.stories import read_stories
from ensue.models.scorer import Assets
from ensue.models.scorers.overlap import OverlapScorer

CASES = Path(__file__).with_name("cases")
EXPECTED = json.loads((CASES / "expected.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED)
def test_the_sentences_come_out_whole_and_clean(name, capsys):
    case = EXPECTED[name]
    assert main(["inspect", str(next(CASES.glob(f"*/{case['file']}"))), *case["args"]]) == 0
    documents = map(json.loads, capsys.readouterr().out.splitlines())
    got = [sentence for document in documents for run in document["runs"] for sentence in run]
    assert [sentence for sentence in case["must_contain"] if sentence not in got] == []
    assert [sentence for sentence in got if any(text in sentence for text in case["must_not_contain"])] == []


def test_overlap_chooses_chinese_endings():
    stories = read_stories(CASES / "ngram_unspaced.csv", "zh")
    scores = OverlapScorer({}, Assets(), 0).score(stories)
    for story, each in zip(stories, scores, strict=True):
        assert each[story.labels.index(1)] > each[story.labels.index(0)]
