"""Each guide's commands work in an empty folder, with the real models, and print what the guide shows."""

import re

import pytest
from huggingface_hub import hf_hub_download

from guides import outputs_of, steps_of
from toys import ROOT

pytestmark = pytest.mark.slow

# The tutorial has a test of its own, which also checks its PDF and its bundle.
GUIDES = [
    page for page in sorted(ROOT.glob("docs/guides/*.md")) if steps_of(page) and page.name != "tutorial.md"
]


@pytest.fixture(scope="module")
def hub():
    try:
        hf_hub_download("distilbert/distilgpt2", "config.json")
    except OSError:
        pytest.skip("Hugging Face cannot be reached")


def wording(text):
    """Processors round differently, which can change a figure and the width of its column."""
    text = re.sub(r"[-+]?\d[\d.,]*", "0", text)
    return " ".join(text.replace("─", "").split())


@pytest.mark.parametrize("page", GUIDES, ids=lambda page: page.stem)
def test_a_guide_works_as_it_is_written(page, mirror, hub, tmp_path, monkeypatch):
    monkeypatch.setenv("ENSUE_MIRROR", str(mirror))
    steps = steps_of(page)
    for step, output in zip(steps, outputs_of(steps, tmp_path), strict=True):
        # An ellipsis stands for what the guide leaves out.
        parts = [wording(part) for line in step.shown for part in line.split("…")]
        assert [part for part in parts if part not in wording(output)] == [], output
