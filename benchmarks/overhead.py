"""What Ensue spends around the models, beside the last release: planning, the demo, tests, refusals."""

import compileall
import csv
import gzip
import json
import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

from inputs import ROOT
from turns import Timing

from ensue.jobs import run_job
from ensue.records.items import read_items
from ensue.records.predictions import write_predictions
from ensue.studies.plan import Plan

RELEASED = "8f5cd8f"
STORIES = ROOT / "resources/demo/stories/en/train.csv"
# The paired tests come last. They run in this process, whose size would count in a later child's peak memory.
PARTS = ("nothing", "planning", "refusal", "demo", "paired")


class Cost(NamedTuple):
    cpu_seconds: float
    peak_mb: float
    output: str

    @property
    def jobs(self) -> int:
        """The total of the table with which Snakemake begins."""
        return next(int(line.split()[1]) for line in self.output.splitlines() if line.startswith("total "))


@contextmanager
def checkouts() -> Iterator[dict[str, Path]]:
    """The release and this code. Both have their bytecode, as an installed package does."""
    with TemporaryDirectory() as released:
        archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASED], capture_output=True, check=True)
        subprocess.run(["tar", "-x", "-C", released], input=archive.stdout, check=True)
        both = {RELEASED: Path(released), "Ensue": ROOT}
        for checkout in both.values():
            compileall.compile_dir(checkout / "workflow/scripts", quiet=1)
        yield both


def cost_of(checkout: Path, folder: Path, *arguments: str, fails: bool = False) -> Cost:
    """Run Python with the package of `checkout`. The cost includes that of the processes that it starts."""
    environment = {**os.environ, "PYTHONPATH": str(checkout / "workflow/scripts")}
    with TemporaryFile("w+") as log:
        command = [sys.executable, *arguments]
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        log.seek(0)
        output = log.read()
    if bool(status) != fails:
        raise SystemExit(output[-2000:])
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def snakemake(checkout: Path, folder: Path, *arguments: str) -> Cost:
    snakefile = str(checkout / "Snakefile")
    return cost_of(checkout, folder, "-m", "snakemake", "--snakefile", snakefile, "--cores", "2", *arguments)


def demo(checkout: Path, target: str) -> Cost:
    with TemporaryDirectory() as folder:
        return snakemake(checkout, Path(folder), target, "--config", "preset=demo")


def from_nothing(target: str, rounds: int) -> dict[str, Timing]:
    """Build a target of the demo in an empty folder."""
    with checkouts() as both:
        turns = [[demo(checkout, target).cpu_seconds for checkout in both.values()] for _ in range(rounds)]
    released, today = zip(*turns, strict=True)
    return {"baseline": Timing(median(released), 0, 0), "default": Timing(median(today), 0, 0)}


def nothing_to_do(checkout: Path, rounds: int = 3) -> float:
    """A call for a table that is built."""
    with TemporaryDirectory() as name:
        folder, request = Path(name), ("results/set/table.csv", "--configfile", "study.yaml")
        stories = {"set": {"path": str(STORIES), "language": "en", "models": ["ngram"]}}
        (folder / "study.yaml").write_text(json.dumps({"stories": stories}))
        snakemake(checkout, folder, *request)
        return median(snakemake(checkout, folder, *request).cpu_seconds for _ in range(rounds))


def planning(checkout: Path, datasets: int, models: int) -> Cost:
    """A dry run of a table of each dataset."""
    config = {
        "preset": "demo",
        "stories": {f"set{at}": {"path": str(STORIES), "language": "en"} for at in range(datasets)},
        "models": {f"model{at}": f"someone/model{at}" for at in range(models)},
    }
    with TemporaryDirectory() as folder:
        Path(folder, "study.yaml").write_text(json.dumps(config))
        targets = (f"results/set{at}/table.csv" for at in range(datasets))
        return snakemake(checkout, Path(folder), *targets, "--dry-run", "--configfile", "study.yaml")


def paired_tests(datasets: int, models: int, items: int = 1000) -> tuple[float, int]:
    """The CPU seconds of the whole job that tests a table, on random answers, and the number of its tests.

    The job also audits each dataset, as it does when nothing else has.
    """
    random = Random(0)
    names = [f"set{at}" for at in range(datasets)]
    columns = {"context": ["A", "B", "C", "D"], "right": "Right", "wrong": "Wrong"}
    config = {
        "stories": {name: {"test": f"{name}.csv", "language": "en", "columns": columns} for name in names},
        "models": {f"model{at}": {"kind": "overlap"} for at in range(models)},
        "tables": {"all": {"test": names, "models": [f"model{at}" for at in range(models)]}},
        "skip": ["audit-encoder"],
    }
    with TemporaryDirectory() as folder, chdir(folder):
        for name in names:
            _write_random_stories(Path(f"{name}.csv"), items, random)
        plan = Plan(config, ROOT)
        table = plan.files("all/table-significance")[0]
        *earlier, testing = plan.jobs.behind([table])
        for job in earlier:
            if job.stage == "predict":
                test = read_items(job.path("test"))
                write_predictions(job.output, test, [(random.random(), random.random()) for _ in test])
            elif job.stage != "train":
                run_job(job, job.stage, os.devnull, threads=1, resources={})
        start = time.process_time()
        run_job(testing, testing.stage, os.devnull, threads=1, resources={})
        return time.process_time() - start, len(Path(table).read_text("utf-8").splitlines()) - 1


def _write_random_stories(path: Path, count: int, random: Random) -> None:
    words = sorted({word for word in STORIES.read_text("utf-8").split() if word.isalpha()})
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["A", "B", "C", "D", "Right", "Wrong"])
        for _ in range(count):
            writer.writerow(" ".join(random.choices(words, k=random.randint(6, 12))) + "." for _ in range(6))


def refusal(checkout: Path, megabytes: int = 600) -> Cost:
    """`ensue inspect` on a file that unpacks to one line."""
    with TemporaryDirectory() as folder:
        with gzip.open(Path(folder, "line.jsonl.gz"), "wb", compresslevel=6) as file:
            file.write(b'{"text": "')
            for _ in range(megabytes):
                file.write(b"a" * 2**20)
        program = "import sys; from ensue.cli import main; sys.exit(main())"
        command = ("-c", program, "inspect", "line.jsonl.gz", "--language", "en")
        return cost_of(checkout, Path(folder), *command, fails=True)


def measured(part: str, checkout: Path) -> str:
    if part == "nothing":
        return f"{nothing_to_do(checkout):.1f} CPU-seconds"
    if part == "refusal":
        cost = refusal(checkout)
        return f"{cost.cpu_seconds:.1f} CPU-seconds, {cost.peak_mb:,.0f} MB"
    cost = planning(checkout, 30, 10) if part == "planning" else demo(checkout, "demo")
    return f"{cost.cpu_seconds:.1f} CPU-seconds, {cost.jobs:,} jobs"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--demo", action="store_true", help="also build the whole demo with both")
    parser.add_argument("--only", nargs="+", choices=PARTS, help="measure just these")
    arguments = parser.parse_args()
    parts = arguments.only or [part for part in PARTS if part != "demo" or arguments.demo]
    with checkouts() as both:
        for part in sorted(parts, key=PARTS.index):
            if part == "paired":
                # The release would take most of an hour.
                seconds, tests = paired_tests(datasets=10, models=30)
                print(f"paired, Ensue: {seconds:.1f} CPU-seconds, {tests:,} tests", flush=True)
                continue
            for name, checkout in both.items():
                print(f"{part}, {name}: {measured(part, checkout)}", flush=True)


if __name__ == "__main__":
    main()
