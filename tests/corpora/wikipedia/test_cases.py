"""Invented pages with one fault each, in five languages."""

import json
from itertools import pairwise
from pathlib import Path

import pytest

from corpora.wikipedia.dumps import read_all

CASES = Path(__file__).with_name("cases")
FILES = json.loads((CASES / "expected.json").read_bytes())["files"]


def plain(sentences):
    return [" ".join(sentence.split()) for sentence in sentences]


@pytest.mark.parametrize("name", FILES)
def test_every_page_is_right_and_every_repairable_sentence_repaired(name):
    documents, _ = read_all(CASES / name, FILES[name]["lang"])
    runs_by_title = {document.title: document.runs for document in documents}
    for title, page in FILES[name]["pages"].items():
        runs = runs_by_title.get(title, ())
        got = [sentence for run in runs for sentence in run]
        keep = plain(page.get("keep", []))
        repairs = [plain(case["accept"]) for case in page.get("repair_or_drop", []) if case["accept"]]
        assert [sentence for sentence in got if sentence in keep] == keep, title
        assert set(got) <= set(keep).union(plain(page.get("optional", [])), *repairs), title
        assert all(set(accepted) & set(got) for accepted in repairs), title
        neighbours = [list(pair) for run in runs for pair in pairwise(run)]
        assert not any(plain(pair) in neighbours for pair in page.get("not_adjacent", [])), title
