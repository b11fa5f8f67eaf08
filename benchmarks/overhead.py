"""CPU seconds for whole calls of Snakemake, with this code and with the first release."""

import resource
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from inputs import ROOT
from turns import Timing

RELEASED = "097f51b"


def cpu_seconds(snakefile: Path, folder: Path, *arguments: str) -> float:
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(snakefile), "--cores", "2", *arguments]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr[-2000:])
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def from_nothing(target: str, rounds: int) -> dict[str, Timing]:
    """Build a target of the demo in an empty folder."""
    with TemporaryDirectory() as released:
        archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASED], capture_output=True, check=True)
        subprocess.run(["tar", "-x", "-C", released], input=archive.stdout, check=True)
        seconds: dict[str, list[float]] = {"baseline": [], "default": []}
        for _ in range(rounds):
            for way, checkout in zip(seconds, (Path(released), ROOT), strict=True):
                with TemporaryDirectory() as folder:
                    request = target, "--config", "preset=demo"
                    seconds[way].append(cpu_seconds(checkout / "Snakefile", Path(folder), *request))
    return {way: Timing(median(each), 0, 0) for way, each in seconds.items()}


def nothing_to_do(rounds: int) -> tuple[float, float]:
    """An empty Snakefile's call, and that for a table which is built."""
    with TemporaryDirectory() as name:
        folder, request = Path(name), ("results/table5.csv", "--config", "preset=demo")
        (empty := folder / "empty.smk").write_text("rule all:\n    input: []\n")
        cpu_seconds(ROOT / "Snakefile", folder, *request)
        turns = [
            (cpu_seconds(empty, folder), cpu_seconds(ROOT / "Snakefile", folder, *request))
            for _ in range(rounds)
        ]
    return median(each[0] for each in turns), median(each[1] for each in turns)


def planning(datasets: int, models: int) -> float:
    """A dry run of a table of each dataset."""
    stories = ROOT / "resources/demo/stories/en/train.csv"
    with TemporaryDirectory() as folder:
        lines = ["preset: demo", "stories:"]
        lines += [f"  set{at}: {{path: {stories}, language: en}}" for at in range(datasets)]
        lines += ["models:", *(f"  model{at}: someone/model{at}" for at in range(models))]
        Path(folder, "study.yaml").write_text("\n".join(lines))
        targets = (f"results/set{at}/table.csv" for at in range(datasets))
        return cpu_seconds(
            ROOT / "Snakefile", Path(folder), *targets, "--dry-run", "--configfile", "study.yaml"
        )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--demo", action="store_true", help="also build the whole demo with both")
    arguments = parser.parse_args()
    print("nothing to do: empty Snakefile {:.1f}, Ensue {:.1f}".format(*nothing_to_do(5)), flush=True)
    for datasets in (3, 30):
        print(f"planning {datasets} datasets by 10 models: {planning(datasets, 10):.1f}", flush=True)
    if arguments.demo:
        released, today = (each.seconds for each in from_nothing("all", 1).values())
        print(f"demo: {RELEASED} {released:.0f}, Ensue {today:.0f}")


if __name__ == "__main__":
    main()
