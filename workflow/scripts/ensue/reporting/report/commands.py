"""The commands that the page prints: to build it again, and to fill a table's missing cells."""

import re
import shlex
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from ensue.records.specs import Filling, ReportSpec
from ensue.studies.missing_cells import SKIPPED, without_skipped_cells
from ensue.studies.settings.call_options import CallOptions
from ensue.studies.targets import REPORT


class Step(NamedTuple):
    """A command, after the words that say what it does."""

    words: str
    command: str


def rebuilding(spec: ReportSpec, options: CallOptions, products: Sequence[str] = ()) -> str:
    """Bring these tables and figures up to date, and then the page."""
    files = [_target(name, spec["preset"], name in spec["figures"]) for name in products]
    return _command(spec, options, [*files, REPORT], spec["preset"], spec["skip"])


def filling_steps(name: str, notes: Sequence[str], spec: ReportSpec, options: CallOptions) -> list[Step]:
    """`notes` are those of the table's missing cells. A stale table is first to be built again."""
    if name in spec["stale"]:
        return []
    command = partial(_command, spec, options)
    fillings = spec["fillings"].get(name, [])
    steps = [
        Step(
            _promise(each, name in spec["runs"], spec["preset"]),
            command([_target(name, each["preset"]), REPORT], each["preset"], each["skip"]),
        )
        for each in fillings
    ]
    if fillings or not any(map(_asks_for_something, notes)):
        return steps
    skip = without_skipped_cells(spec["skip"]) if any(SKIPPED in note for note in notes) else spec["skip"]
    if sheets := list(dict.fromkeys(re.findall(r"with the target (\S+),", " ".join(notes)))):
        steps.append(Step("This exports the sheets", command(sheets, spec["preset"], skip)))
    last = command([_target(name, spec["preset"]), REPORT], spec["preset"], skip)
    return [*steps, Step("When you have done all that, this builds the table and the page again", last)]


def _asks_for_something(note: str) -> bool:
    """Some notes only say why a cell can have no value."""
    return bool(re.search(r"\b(put (it|them) in|Give|Add|go under|are mended)\b", note))


def _promise(filling: Filling, counts_cells: bool, preset: str) -> str:
    if filling["filled"] == filling["missing"]:
        text = "This fills all the missing cells"
    elif counts_cells:
        text = f"This fills {filling['filled']:,} of the {filling['missing']:,} missing cells"
    else:
        text = "This fills some of the missing cells"
    if filling["preset"] != preset:
        text += f", by building the whole table and the page under the preset {filling['preset']}"
        if filling["preset"] == "paper":
            text += ", which takes very long without a GPU"
    return text


def _target(name: str, preset: str, is_figure: bool = False) -> str:
    """The demo's tables stay in its own folder, where nobody takes them for results."""
    folder = "results/demo" if preset == "demo" else "results"
    return f"{folder}/{name.removeprefix('cloze/')}{'.png' if is_figure else '.csv'}"


def _command(
    spec: ReportSpec, options: CallOptions, targets: Sequence[str], preset: str, skip: Sequence[str]
) -> str:
    words = ["ensue", "run", *targets]
    if options.files:
        words += ["--configfile", *options.files]
    words += ["--config", f"preset={preset}"]
    if spec["skip"]:
        words.append(f"skip={','.join(skip) or '[]'}")
    words += [each for each in options.settings if each.partition("=")[0] not in ("preset", "skip")]
    return shlex.join(words)
