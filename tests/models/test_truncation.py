from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ensue.models.encoders import jobs
from ensue.models.generation.writer import Writer
from ensue.models.runs import new_scorer
from ensue.models.scorer import Assets
from ensue.records.items import Item, write_items
from tiny_models import WORDS, tiny_causal
from tiny_writers import generator, tiny_mbart
from toys import record_of, settings

pytestmark = pytest.mark.usefixtures("elsewhere", "one_thread")

# Contexts of 2 to 9 tokens.
ITEMS = [Item(str(n), ("day " * (n - 1) + "!",), ("good", "bad"), (1, 0), str(n), "en") for n in range(2, 10)]
CUT = "3 of 8 contexts were cut to 6 tokens (context_tokens)."


@pytest.mark.parametrize("side", ["after", "before"])
@pytest.mark.parametrize(("limit", "warnings"), [(6, [CUT]), (9, [])])
@pytest.mark.parametrize("kind", ["frozen", "likelihood"])
def test_an_encoding_job_counts_its_cut_contexts_once(
    tiny_bert, monkeypatch, caplog, kind, limit, warnings, side
):
    monkeypatch.setattr(jobs, "CHUNK_PAIRS", 4)
    write_items(Path("items"), [replace(item, side=side) for item in ITEMS])
    record = record_of(tiny_bert if kind == "frozen" else tiny_causal(Path("causal").absolute()))
    chosen = settings(kind, checkpoint="toy", precision="fp32", context_tokens=limit, candidate_tokens=5)
    jobs.encode_items([Path("items")], f"ensue.models.encoders.{kind}", [record], chosen, Path("out.npz"))
    assert caplog.messages == warnings


def test_fine_tuning_counts_train_and_dev_once_each(tiny_bert, caplog):
    chosen = settings("finetune", checkpoint="toy", context_tokens=6, epochs=3)
    new_scorer(chosen, Assets([record_of(tiny_bert)]), 1).fit(ITEMS, ITEMS[-2:])
    assert caplog.messages == [CUT, CUT.replace("3 of 8", "2 of 2")]


def test_the_bilstm_counts_its_cut_sentences(caplog):
    np.savez("vectors.npz", words=WORDS, vectors=np.ones((len(WORDS), 4)))
    chosen = settings("bilstm", hidden=2, epochs=2, sentence_tokens=6)
    new_scorer(chosen, Assets(vectors=[Path("vectors.npz")]), 1).fit(ITEMS, ITEMS)
    assert caplog.messages == ["3 of 10 sentences were cut to 6 tokens (sentence_tokens)."]


def test_a_generator_counts_its_cut_premises_and_endings(caplog):
    writer, texts = (
        Writer(tiny_mbart(Path("model")), generator()),
        [" ".join(["day"] * n) for n in range(2, 10)],
    )
    writer.inputs(texts, 8)
    writer.outputs(texts, 10)
    assert caplog.messages == [
        "3 of 8 premises were cut to 8 tokens (input_tokens).",
        "1 of 8 endings were cut to 10 tokens (output_tokens).",
    ]
