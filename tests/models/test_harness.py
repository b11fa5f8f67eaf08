"""Ensue's likelihoods beside those of lm-evaluation-harness."""

import json
from importlib import import_module
from pathlib import Path

import pytest

import in_process
from ensue.corpora.stories import read_stories
from ensue.records.endings import as_prompt
from harness import MODEL, largest_difference, xcopa_samples

pytestmark = pytest.mark.slow

ITEMS = 12


def test_xcopa_has_the_harnesss_likelihoods_and_its_samples_are_read(mirror, elsewhere):
    samples = xcopa_samples(MODEL, mirror / "xcopa", "et", ITEMS)
    lines = (mirror / "xcopa/et/test.et.jsonl").read_text().splitlines()[:ITEMS]
    Path("few.jsonl").write_text("\n".join(lines))
    columns = columns_of("xcopa-et")
    config = {"stories": {"few": {"language": "et", "test": "few.jsonl", "columns": columns}}}
    assert len(samples) == ITEMS and largest_difference(config, "few", samples) < 0.01


def texts_of(stories):
    return [(as_prompt(story.context), list(story.candidates)) for story in stories]


def columns_of(name):
    return in_process.plan().catalogue.files.stories[name]["columns"]


@pytest.mark.parametrize("language", ["et", "ht", "id", "it", "qu", "sw", "ta", "th", "tr", "vi", "zh"])
def test_every_xcopa_item_is_worded_as_in_the_harness(mirror, elsewhere, language):
    file, theirs = (
        mirror / f"xcopa/{language}/test.{language}.jsonl",
        import_module("lm_eval.tasks.xcopa.utils"),
    )
    rows = map(json.loads, file.read_text("utf-8").splitlines())
    wanted = [(getattr(theirs, f"doc_to_text_{language}")(row), theirs.doc_to_choice(row)) for row in rows]
    assert texts_of(read_stories(file, language, columns_of(f"xcopa-{language}"))) == wanted


def test_hellaswag_is_worded_as_in_the_harness(samples, elsewhere):
    file, worded = (
        samples / "hellaswag_val_300.jsonl",
        import_module("lm_eval.tasks.hellaswag.utils").preprocess,
    )
    rows = map(json.loads, file.read_text("utf-8").splitlines())
    wanted = [(worded(row["ctx"]), list(map(worded, row["endings"]))) for row in rows]
    assert texts_of(read_stories(file, "en", columns_of("hellaswag") | {"context": "ctx"})) == wanted
