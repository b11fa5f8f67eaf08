"""Writes the digests by which gated stories are recognised.

Usage: python tests/gated_digests.py CLOZE_TEST.csv CLOZE_VAL.csv ROCSTORIES.csv
"""

import csv
import struct
import sys
from pathlib import Path

from ensue.datasets.gated.clauses import sentence_digest
from ensue.datasets.gated.recognition import digest_file

ROCSTORIES_STEP = 10


def rows_of(file):
    with Path(file).open(encoding="utf-8", newline="") as lines:
        return list(csv.reader(lines))[1:]


def packed(stories):
    return b"".join(struct.pack("<I", sentence_digest(sentence)) for story in stories for sentence in story)


def digests(cloze_files, rocstories):
    """Of ROCStories, the last two sentences, as every item has those whatever its length of context."""
    return {
        "storycloze": packed(row[1:7] for file in cloze_files for row in rows_of(file)),
        "rocstories": packed(row[-2:] for row in rows_of(rocstories)[::ROCSTORIES_STEP]),
    }


if __name__ == "__main__":
    for source, content in digests(sys.argv[1:-1], sys.argv[-1]).items():
        digest_file(source).write_bytes(content)
