"""The runs that a user asks to have compared."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from itertools import combinations
from pathlib import Path

from ensue.errors import EnsueError
from ensue.records.specs import ComparedRun, Labels, RunAudit
from ensue.studies.settings.configuration import user_files

_KEY = "audit.compare"


def plan_comparisons(
    groups: Sequence[Sequence[str]], tables: Mapping[str, RunAudit]
) -> list[list[ComparedRun]]:
    """Return each pair of runs once. `tables` holds the planned audit of each table of scores."""
    known = {}
    for table, spec in tables.items():
        for run in spec["runs"]:
            place = [run["row"], run["column"], *(["baseline"] if run["is_baseline"] else [])]
            known["/".join([table, *place])] = run
    pairs: dict[frozenset[str], list[ComparedRun]] = {}
    for group in groups:
        for one, other in combinations([_run(name, known) for name in group], 2):
            if one["dataset"] and other["dataset"] and one["dataset"] != other["dataset"]:
                raise EnsueError(
                    f"{_KEY}: {one['label']} and {other['label']} are tested on different items."
                )
            pairs.setdefault(frozenset([one["label"], other["label"]]), [one, other])
    return list(pairs.values())


def _run(name: str, known: Mapping[str, ComparedRun]) -> ComparedRun:
    for full_name in (name, f"cloze/{name}"):
        if full_name in known:
            return {**known[full_name], "label": full_name}
    if Path(name).suffix != ".jsonl":
        close = get_close_matches(name, known, n=1)
        advice = f"Did you mean '{close[0]}'?" if close else "Give TABLE/ROW/COLUMN or a .jsonl file."
        raise EnsueError(f"{_KEY}: no table has the cell '{name}'. {advice}")
    labels: Labels = {"status": "substitute", "setup": "a file of predictions"}
    return {
        "label": name,
        "dataset": "",
        "predictions": user_files(name, _KEY),
        "labels": labels,
    }
