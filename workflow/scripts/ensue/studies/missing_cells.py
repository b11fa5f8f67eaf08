"""The cells that a table will lack, and which other settings would fill them.

The report prints those settings as commands. Each is planned first, so that it fills what it promises.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ensue.errors import EnsueError
from ensue.records.cues import ENCODER_NAME
from ensue.records.specs import Filling
from ensue.studies.plan import Plan

# How the note of a skipped cell ends.
SKIPPED = "out of `skip`"
# The presets that cover more than another, the cheaper first.
FULLER_PRESETS = ("laptop", "paper")


def missing_notes(settings: Any) -> Iterator[str]:
    """The note of each missing cell, or missing source of cells, anywhere in a job's settings."""
    if isinstance(settings, Mapping):
        if settings.get("status") == "missing":
            yield settings["note"]
        settings = list(settings.values())
    if isinstance(settings, Sequence) and not isinstance(settings, str):
        for part in settings:
            yield from missing_notes(part)


def without_skipped_cells(skip: Sequence[str]) -> list[str]:
    """Skipping the audit's encoder costs no cell, so that choice is kept."""
    return [name for name in skip if name.lower() == ENCODER_NAME]


class Fillings:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._others: dict[tuple[str, ...], Plan | None] = {}

    def of(self, table: str) -> list[Filling]:
        """Each fills more of the table's cells than the one before, and is likely to cost more."""
        plan = self._plan
        notes = _notes_of(plan, table) or []
        presets, skip = list(FULLER_PRESETS), plan.config["skip"]
        if any(SKIPPED in note for note in notes):
            presets, skip = list(dict.fromkeys([plan.preset, *presets])), without_skipped_cells(skip)
        elif plan.preset in presets:
            presets.remove(plan.preset)
        fillings: list[Filling] = []
        left, last = notes, plan
        for preset in presets:
            if preset != plan.preset and not _is_left_out(last, left):
                break
            other = self._other(preset, skip)
            if other is None or (remaining := _notes_of(other, table)) is None:
                continue
            if len(remaining) < len(left):
                filled = len(notes) - len(remaining)
                fillings.append({"preset": preset, "skip": skip, "filled": filled, "missing": len(notes)})
            if len(remaining) <= len(left):
                left, last = remaining, other
        return fillings

    def _other(self, preset: str, skip: list[str]) -> Plan | None:
        """The user's settings may not suit another preset, which is then not offered."""
        key = (preset, *skip)
        if key not in self._others:
            try:
                config = {**self._plan.given, "preset": preset, "skip": skip}
                self._others[key] = Plan(config, self._plan.bundle.root)
            except EnsueError:
                self._others[key] = None
        return self._others[key]


def _notes_of(plan: Plan, table: str) -> list[str] | None:
    """It is None for a table of ratings, whose cells no setting can fill."""
    file = f"results/{plan.preset}/{table}.csv"
    job = next((job for job in plan.request.jobs if file in job.outputs), None)
    return list(missing_notes(job.settings)) if job else None


def _is_left_out(plan: Plan, notes: Sequence[str]) -> bool:
    own = plan.catalogue.preset.get("left_out", {}).get("note")
    return own is not None and any(own in note for note in notes)
