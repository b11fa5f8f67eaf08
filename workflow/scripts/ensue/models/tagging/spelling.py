"""What a word and its neighbours look like. An uncased encoder cannot see capitals."""

import re
from collections.abc import Sequence
from functools import cache
from zlib import crc32

import torch

from ensue.records.tagged import Words

BUCKETS = 2**17


def spelling_features(sentences: Sequence[Words]) -> torch.Tensor:
    """Return a row of hashed features for each word."""
    rows = []
    for words in sentences:
        row = ["", *words, ""]
        for before, word, after in zip(row, words, row[2:], strict=False):
            lower = word.lower()
            features = [
                *(lower, lower[:2], lower[:3], lower[-2:], lower[-3:], before.lower(), after.lower()),
                # A capital says little on a sentence's first word.
                f"{shape(word)} {bool(before)}",
                f"{shape(before)} {shape(word)} {shape(after)}",
            ]
            rows.append([crc32(f"{kind} {text}".encode()) % BUCKETS for kind, text in enumerate(features)])
    return torch.tensor(rows)


@cache
def shape(word: str) -> str:
    """Jakarta is Aa, KAI is A, and 12,5 is 0,0."""
    classes = ("A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in word)
    return re.sub(r"(.)\1+", r"\1", "".join(classes))
