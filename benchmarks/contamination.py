"""Measure how many planted test items the search for contamination finds, and how fast it reads.

    ENSUE_MIRROR=FOLDER python benchmarks/contamination.py [--megabytes 100]

It needs `samples/` beside the mirror. It fails if a figure misses its target.
"""

import argparse
import csv
import gzip
import json
import os
import random
import resource
import sys
import tempfile
import textwrap
import time
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ensue.audit.contamination.search import Search, search
from ensue.corpora.raw_text import raw_text
from ensue.corpora.raw_text.pieces import RawReading
from ensue.corpora.stories import read_stories
from ensue.records.endings import right_ending
from ensue.records.items import Item

PLANTED = 100
LEAST_FOUND, MOST_FALSE_FLAGS, LEAST_RATE = 0.95, 0.01, 20
# The languages of XCOPA for which `samples/sentences/` has other text.
SHORT_ITEMS = ("id", "it", "th", "zh")


def _without_punctuation(text: str) -> str:
    return "".join(each for each in text if not unicodedata.category(each).startswith("P"))


def _full_width(text: str) -> str:
    return "".join(chr(ord(each) + 0xFEE0) if "!" <= each <= "~" else each for each in text)


CHANGES: list[Callable[[str], str]] = [
    str.upper,
    str.lower,
    _without_punctuation,
    _full_width,
    lambda text: text.replace(".", " …").replace(",", " —").replace("-", " "),
    lambda text: text.replace(" ", " \u00a0\t"),
    lambda text: "-\r\n".join(text[at : at + 37] for at in range(0, len(text), 37)),
    lambda text: textwrap.fill(text, 30),
    lambda text: unicodedata.normalize("NFD", text),
]


class Accuracy(NamedTuple):
    found: int
    false_flags: int
    others: int

    @property
    def meets_targets(self) -> bool:
        return self.found >= LEAST_FOUND * PLANTED and self.false_flags < MOST_FALSE_FLAGS * self.others


def accuracy(items: Sequence[Item], background: str, folder: Path) -> Accuracy:
    """Plant items between the lines of a text, each with its right ending and with three changes."""
    rng, lines = random.Random(0), background.splitlines()
    planted = set(rng.sample(range(len(items)), PLANTED))
    for at in sorted(planted):
        text = " ".join([*items[at].context, right_ending(items[at])])
        for change in rng.sample(CHANGES, 3):
            text = change(text)
        lines.insert(rng.randrange(len(lines)), text)
    corpus = folder / "planted.txt"
    corpus.write_text("\n".join(lines), "utf-8")
    flagged = search(items, raw_text(corpus, RawReading())).matches.keys()
    return Accuracy(len(flagged & planted), len(flagged - planted), len(items) - PLANTED)


def indocloze(mirror: Path) -> tuple[list[Item], str]:
    """The test set, and Indonesian text to plant it in."""
    text = gzip.decompress((mirror.parent / "samples/indonesian/text.txt.gz").read_bytes()).decode()
    return read_stories(mirror / "indocloze/data_id/test.csv", "id"), text


def xcopa(mirror: Path, language: str) -> tuple[list[Item], str]:
    columns = {"context": "premise", "endings": ["choice1", "choice2"], "answer": "label"}
    file = mirror / f"xcopa/{language}/test.{language}.jsonl"
    items = read_stories(file, language, {**columns, "answer_values": [0, 1]})
    return items, (mirror.parent / f"samples/sentences/{language}.txt").read_text("utf-8")


def rate(items: Sequence[Item], corpus: Path, text: str, megabytes: int) -> float:
    """Megabytes of `text` for each second of CPU time. It is written to `corpus` again and again."""
    data = text.encode()
    copies = max(1, megabytes * 10**6 // len(data))
    stored = gzip.compress(data, 6) if corpus.suffix == ".gz" else data
    with corpus.open("wb") as file:
        file.writelines([stored] * copies)
    prepared = Search(items)
    start = time.process_time()
    prepared.through(raw_text(corpus, RawReading()))
    seconds = time.process_time() - start
    corpus.unlink()
    return copies * len(data) / 10**6 / seconds


def _corpora(mirror: Path) -> Iterator[tuple[str, list[Item], str, str]]:
    items, text = indocloze(mirror)
    records = "".join(json.dumps({"text": line}) + "\n" for line in text.splitlines())
    yield "IndoCloze, Indonesian text", items, "corpus.txt", text
    yield "the same in one line", items, "corpus.txt", " ".join(text.split())
    yield "the same with gzip", items, "corpus.txt.gz", text
    yield "the same as JSON Lines", items, "corpus.jsonl", records
    for language in ("th", "zh"):
        items, text = xcopa(mirror, language)
        yield f"XCOPA and text in {language}", items, "corpus.txt", text
    stories = read_stories(next((mirror / "storycloze").glob("*test_test*")), "en")
    samples = mirror.parent / "samples"
    yield (
        "Story Cloze, English stories",
        stories,
        "corpus.txt",
        (samples / "rocstories_45000.csv").read_text(),
    )
    rows = list(csv.reader((samples / "rocstories_45000.csv").read_text().splitlines()))[1:]
    large = [Item(row[0], tuple(row[-5:-1]), (row[-1], "No."), (1, 0), row[0], "en") for row in rows[:10_000]]
    yield (
        "10,000 ROCStories, the others",
        large,
        "corpus.txt",
        "\n".join(" ".join(row[-5:]) for row in rows[10_000:]),
    )
    yield "Story Cloze, Russian text", stories, "corpus.txt", (samples / "sentences/ru.txt").read_text()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=100)
    megabytes, mirror = parser.parse_args().megabytes, Path(os.environ["ENSUE_MIRROR"]).resolve()
    sets = {"IndoCloze": indocloze(mirror)} | {f"XCOPA {each}": xcopa(mirror, each) for each in SHORT_ITEMS}
    passed = []
    with tempfile.TemporaryDirectory() as folder:
        print(f"| test set | found of {PLANTED} | false flags |\n|---|---|---|")
        for name, (items, text) in sets.items():
            found = accuracy(items, text, Path(folder))
            passed.append(found.meets_targets)
            print(f"| {name} | {found.found} | {found.false_flags} of {found.others:,} |")
        print("\n| test set and corpus | MB for each CPU second |\n|---|---|")
        for name, items, file, text in _corpora(mirror):
            speed = rate(items, Path(folder) / file, text, megabytes)
            # The target is for plain text.
            passed.append(speed >= LEAST_RATE or file.endswith(".jsonl"))
            print(f"| {name} | {speed:.0f} |")
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
    sys.exit(0 if all(passed) else "A figure misses its target.")


if __name__ == "__main__":
    main()
