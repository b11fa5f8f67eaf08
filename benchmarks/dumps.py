"""Time a coherence dataset from a multistream dump, against wikiextractor reading the same dump.

The dump is made of copies of the Italian sample in `samples/` beside $ENSUE_MIRROR.
Every measurement is a fresh process, start-up included; memory is the peak RSS of its whole tree.
"""

import argparse
import bz2
import gzip
import json
import os
import re
import subprocess
import sys
import time
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from ensue.corpora import wikipedia
from ensue.corpora.reading import Reading
from ensue.corpora.segmentation import Segmenter
from ensue.datasets.passages.document_selection import select_documents
from ensue.datasets.passages.pairs import build_dataset, write_dataset
from ensue.datasets.passages.settings import PassageSettings
from ensue.records.documents import Document

PAGES_PER_STREAM = 100
# Repeated prompts are thrown away, so the copies must differ.
VARIANTS = "abcdef"
# Makes a dataset that needs about 2% of the dump.
PAIRS_PER_MEGABYTE = 1.0
SEEDS = (0, 1, 2)


@dataclass(frozen=True)
class Stream:
    data: bytes
    xml_bytes: int


@dataclass(frozen=True)
class Dump:
    path: Path
    megabytes: float
    pages: int


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_megabytes: float
    output: str


def make_streams(sample: Path) -> tuple[bytes, list[Stream]]:
    """Return the compressed header and streams of 100 pages."""
    xml = gzip.decompress(sample.read_bytes()).decode()
    originals = re.findall(r"(?s)  <page>.*?</page>\n", xml)
    copies = (page.replace(" di ", f" di{letter} ") for letter in VARIANTS for page in originals)
    pages = [re.sub(r"<id>\d+", f"<id>{number}", page, count=1) for number, page in enumerate(copies, 1)]
    starts = range(0, len(pages) - PAGES_PER_STREAM + 1, PAGES_PER_STREAM)
    texts = ("".join(pages[start : start + PAGES_PER_STREAM]).encode() for start in starts)
    header = bz2.compress(xml[: xml.index("  <page>")].encode())
    return header, [Stream(bz2.compress(text), len(text)) for text in texts]


def write_dump(folder: Path, header: bytes, streams: list[Stream], count: int) -> Dump:
    path = folder / f"it{count}-multistream.xml.bz2"
    chosen = list(islice(cycle(streams), count))
    with path.open("wb") as dump, bz2.open(folder / f"it{count}-multistream-index.txt.bz2", "wt") as index:
        dump.write(header)
        for number, stream in enumerate(chosen):
            ids = range(number * PAGES_PER_STREAM, (number + 1) * PAGES_PER_STREAM)
            index.write("".join(f"{dump.tell()}:{id}:Pagina {id}\n" for id in ids))
            dump.write(stream.data)
        dump.write(bz2.compress(b"</mediawiki>\n"))
    return Dump(path, sum(stream.xml_bytes for stream in chosen) / 1e6, count * PAGES_PER_STREAM)


def measure(*arguments: object) -> Measurement:
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True)
    while process.poll() is None:
        with suppress(psutil.Error):
            tree = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in tree))
        time.sleep(0.05)
    seconds, output = time.perf_counter() - start, process.communicate()[0]
    if process.returncode:
        raise SystemExit(f"Failed: {arguments}")
    return Measurement(seconds, peak / 1e6, output)


def job(dump: str, extractor: str, workers: int, pairs: int, seed: int) -> None:
    """Build a dataset, or read everything if `pairs` is 0. Print how many pages it took."""
    reading = Reading(Segmenter("it"), seed, workers, {"extractor": extractor})
    pages: Counter[str] = Counter()

    def documents() -> Iterator[Document]:
        with closing(wikipedia.read(dump, reading)) as reader:
            for document in reader:
                pages["kept"] += 1
                yield document

    if pairs:
        settings = PassageSettings(size=pairs, seed=seed)
        selected = select_documents(documents(), reading, settings)
        write_dataset(Path(dump).parent / "dataset", build_dataset(selected, "it", settings))
    else:
        deque(documents(), maxlen=0)
    pages.update({reason: n for reason, n in reading.drops.items() if "page" in reason.split()})
    print(pages.total())


def run_job(dump: Dump, extractor: str, workers: int, pairs: int = 0, seed: int = 0) -> Measurement:
    return measure(__file__, "--job", json.dumps([str(dump.path), extractor, workers, pairs, seed]))


def run_wikiextractor(dump: Dump, workers: int) -> Measurement:
    # Its fastest mode: with templates it reads the dump twice.
    with TemporaryDirectory(dir=dump.path.parent) as folder:
        options = ["--no-templates", "--quiet", "--processes", workers, "--output", folder]
        return measure("-m", "wikiextractor.WikiExtractor", dump.path, *options)


def streams_in(megabytes: int, streams: list[Stream]) -> int:
    return round(megabytes * 1e6 * len(streams) / sum(stream.xml_bytes for stream in streams))


def pairs_for(megabytes: int) -> int:
    return 2 * round(megabytes * PAIRS_PER_MEGABYTE / 2)


def report(task: str, dump: Dump, runs: list[Measurement], note: str) -> None:
    seconds, peak = median(run.seconds for run in runs), max(run.peak_megabytes for run in runs)
    print(f"| {task} | {dump.megabytes:,.0f} | {seconds:.1f} | {peak:.0f} | {note} |", flush=True)


def benchmark(sample: Path, folder: Path, megabytes: int, workers: int) -> None:
    header, streams = make_streams(sample)
    count, pairs = streams_in(megabytes, streams), pairs_for(megabytes)
    dump, tenfold = (write_dump(folder, header, streams, count * factor) for factor in (1, 10))
    print(f"{workers} cores; datasets are the median of {len(SEEDS)} seeds\n")
    print("| task | XML (MB) | seconds | peak memory (MB) | result |\n|---|---|---|---|---|")

    baseline = run_wikiextractor(dump, workers)
    report(
        "wikiextractor alone, whole dump", dump, [baseline], f"{dump.megabytes / baseline.seconds:.1f} MB/s"
    )

    for source, extractor in ((dump, "clean"), (tenfold, "clean"), (dump, "wikiextractor")):
        runs = [run_job(source, extractor, workers, pairs, seed) for seed in SEEDS]
        note = f"{median(int(run.output) for run in runs) / source.pages:.1%} of the pages"
        if source is dump:
            note += f", {baseline.seconds / median(run.seconds for run in runs):.0f} times sooner"
        report(f"{pairs:,} pairs, {extractor}", source, runs, note)

    small = write_dump(folder, header, streams, max(1, count // 12))
    for extractor in ("clean", "wikiextractor"):
        scan = run_job(small, extractor, workers)
        report(
            f"full scan to sentences, {extractor}",
            small,
            [scan],
            f"{small.megabytes / scan.seconds:.1f} MB/s",
        )


def sample_beside(mirror: Path) -> Path:
    sample = mirror.resolve().parent / "samples/wikipedia/itwiki-small-dump.xml.gz"
    if not sample.is_file():
        raise SystemExit(f"{sample} is missing. Set ENSUE_MIRROR to a mirror with `samples/` beside it.")
    return sample


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--megabytes", type=int, default=300, help="XML in the dump")
    parser.add_argument("--cores", type=int, default=min(2, os.cpu_count() or 1), help="for the dump")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("--job", type=json.loads, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.job:
        job(*arguments.job)
        return
    sample = sample_beside(Path(os.environ.get("ENSUE_MIRROR", ".")))
    with TemporaryDirectory() as folder:
        benchmark(sample, Path(folder), arguments.megabytes, arguments.cores)


if __name__ == "__main__":
    main()
