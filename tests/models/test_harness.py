"""Ensue's likelihoods beside those of lm-evaluation-harness."""

from pathlib import Path

import in_process
from harness import MODEL, largest_difference, xcopa_samples

ITEMS = 12


def test_xcopa_has_the_harnesss_likelihoods_and_its_samples_are_read(mirror, elsewhere):
    samples = xcopa_samples(MODEL, mirror / "xcopa", "et", ITEMS)
    lines = (mirror / "xcopa/et/test.et.jsonl").read_text().splitlines()[:ITEMS]
    Path("few.jsonl").write_text("\n".join(lines))
    columns = in_process.plan().catalogue.files.stories["xcopa-et"]["columns"]
    config = {"stories": {"few": {"language": "et", "test": "few.jsonl", "columns": columns}}}
    assert len(samples) == ITEMS and largest_difference(config, "few", samples) < 0.01
