"""What the item audit finds of the faults that are planted in IndoCloze, and how its time grows.

`faults` needs nothing but the data. `labels` needs models' predictions on IndoCloze's test set. A flipped
test label changes no score, so they need not be made again. `scaling` audits up to 100,000 ROCStories.
"""

import argparse
import csv
import gc
import os
import random
import time
from collections.abc import Mapping, Sequence
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from planted_faults import COPIES, IN_PLACE, with_faults, with_wrong_labels

from ensue.audit.items.entries import stored_entries
from ensue.audit.items.flags import ItemAudit
from ensue.audit.items.labels import read_answers, suspect_labels
from ensue.corpora.stories import read_stories
from ensue.installation import ROOT
from ensue.records.items import SPLITS, Item, read_items
from ensue.records.stages import declared
from ensue.studies.plan import Plan
from ensue.studies.report import all_jobs

PLANTED = 100


class Tally(NamedTuple):
    """`found` faults have a flag of their kind. `false` flags are on `others`, which have no such fault."""

    found: int
    false: int
    others: int


def indocloze(mirror: Path) -> list[Item]:
    folder = mirror / "indocloze/data_id"
    return [story for split in SPLITS for story in read_stories(folder / f"{split}.csv", "id")]


def tally_faults(stories: Sequence[Item], count: int, seed: int) -> dict[str, Tally]:
    """A copy is found only if its flag also names the story that it was made from."""
    planted = with_faults(stories, count, seed)
    audit = ItemAudit(stored_entries({"test": planted.stories}))
    audit.check_texts()
    flags = {
        each["id"]: {(flag["kind"], flag.get("twin")) for flag in each["flags"]} for each in audit.records()
    }
    tallies = {}
    for kind in (*COPIES, *IN_PLACE):
        faulty = {id for id, own in planted.faults.items() if own == kind}
        others = flags.keys() - faulty - {planted.originals.get(id) for id in faulty}
        if kind not in COPIES:
            # A copy has the damage and the endings of its original, which is counted already.
            others -= planted.originals.keys()
        found = sum((kind, planted.originals.get(id)) in flags[id] for id in faulty)
        false = sum(any(own == kind for own, _ in flags[id]) for id in others)
        tallies[kind] = Tally(found, false, len(others))
    return tallies


def faults(arguments: argparse.Namespace) -> None:
    for seed in range(arguments.seeds):
        for kind, tally in tally_faults(indocloze(arguments.mirror), PLANTED, seed).items():
            print(f"seed {seed}, {kind}: {tally.found} found, and {tally.false} of {tally.others} others")


def labels(arguments: argparse.Namespace) -> None:
    stories = read_items(arguments.test)
    answers = {
        str(file): read_answers({"name": str(file), "predictions": [str(file)]}, stories, ())
        for file in arguments.predictions
    }
    clean = suspect_labels(stories, answers)
    print(f"Better models: {', '.join(clean.models)}. Flagged as released: {len(clean.flags)}.")
    for seed in range(arguments.seeds):
        planted = with_wrong_labels(stories, PLANTED, seed)
        wrong = {at for at, story in enumerate(stories) if story.id in planted.faults}
        found = suspect_labels(planted.stories, answers)
        most_suspect = sorted(found.chances, key=found.chances.__getitem__, reverse=True)[:PLANTED]
        print(
            f"seed {seed}: {len(wrong.intersection(most_suspect))} of {PLANTED} flipped labels are among the "
            f"{PLANTED} most suspect. Flagged: {len(wrong.intersection(found.flags))} of them, and "
            f"{len(found.flags.keys() - wrong)} others."
        )


def many_stories(mirror: Path, count: int) -> list[Item]:
    """The real stories, and as many more as are needed, mixed from their sentences."""
    real, rng = read_stories(mirror.parent / "samples/rocstories_45000.csv", "en"), random.Random(0)
    stories = list(real)
    while len(stories) < count:
        context = tuple(rng.choice(real).context[at] for at in range(4))
        stories.append(replace(rng.choice(real), context=context))
    rng.shuffle(stories)
    return [replace(story, candidates=(*story.candidates, *rng.choice(real).candidates)) for story in stories]


def seconds_to_audit(stories: Sequence[Item]) -> Mapping[str, float]:
    """The CPU time of each job from the spreadsheet to items.csv. The encoder is left out."""
    config = {"stories": {"many": {"test": "many.csv", "language": "en"}}, "skip": ["audit-encoder"]}
    target, seconds = "results/many/items.csv", {}
    with TemporaryDirectory() as folder, chdir(folder):
        with Path("many.csv").open("w", encoding="utf-8", newline="") as file:
            header = [*(f"Kalimat-{number}" for number in range(1, 5)), "Correct Ending", "Incorrect Ending"]
            csv.writer(file).writerows([header, *([*each.context, *each.candidates] for each in stories)])
        for job in all_jobs(Plan(config, ROOT), [target]).behind([target]):
            function, start = declared(job.stage).function, time.process_time()
            assert function
            function(job)
            seconds[job.stage] = time.process_time() - start
    return seconds


def scaling(arguments: argparse.Namespace) -> None:
    stories = many_stories(arguments.mirror, 100_000)
    # As in a job. The first audit only loads the libraries.
    gc.freeze()
    gc.set_threshold(100_000)
    seconds_to_audit(stories[-100:])
    for count in arguments.sizes:
        seconds = seconds_to_audit(stories[:count])
        parts = ", ".join(f"{stage} {each:.1f}" for stage, each in seconds.items())
        print(f"{count:,} stories: {sum(seconds.values()):.1f} CPU-seconds ({parts})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror", type=Path, default=os.getenv("ENSUE_MIRROR"))
    parser.add_argument("--seeds", type=int, default=3)
    commands = parser.add_subparsers(required=True)
    commands.add_parser("faults").set_defaults(command=faults)
    of_labels, of_scaling = commands.add_parser("labels"), commands.add_parser("scaling")
    of_labels.set_defaults(command=labels)
    of_labels.add_argument("test", type=Path, help="such as results/datasets/id/test.jsonl")
    of_labels.add_argument("predictions", type=Path, nargs="+", help="a file for each model")
    of_scaling.set_defaults(command=scaling)
    of_scaling.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    arguments = parser.parse_args()
    if arguments.command != labels and not arguments.mirror:
        parser.error("set ENSUE_MIRROR, or give --mirror")
    arguments.command(arguments)


if __name__ == "__main__":
    main()
