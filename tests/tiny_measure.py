"""The coherence measure on a tiny encoder, with heads learnt from random words."""

import random
from pathlib import Path

from ensue.models.coherence import HEADS_FILE
from ensue.models.coherence.damage import examples
from ensue.models.coherence.heads import write_heads
from ensue.models.coherence.learning import learn_heads
from ensue.models.coherence.states import TextEncoder
from ensue.records.documents import Document
from tiny_models import WORDS, lively_encoder


def sentences(count, seed=0):
    rng = random.Random(seed)
    return [" ".join(rng.choices(WORDS, k=rng.randint(5, 9))).capitalize() + "." for _ in range(count)]


def documents(count=6):
    return [
        Document.from_paragraphs(f"d{number}", "", [sentences(4, 10 * number + part) for part in range(5)])
        for number in range(count)
    ]


def write_corpus(folder):
    Path(folder).mkdir()
    for document in documents():
        Path(folder, f"{document.id}.txt").write_text("\n\n".join(map(" ".join, document.runs)))
    return str(folder)


def tiny_measure(folder):
    """Return a folder that serves as the `checkpoint` of the kind `coherence`."""
    lively_encoder(folder, "bert")
    write_heads(folder / HEADS_FILE, learn_heads(examples(documents(), 24), TextEncoder(folder, "fp32")), {})
    return folder
