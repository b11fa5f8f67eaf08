"""The gist of a table's `.provenance.json`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ensue.records.files import read_json

LINES = 20


def describe_origin(path: Path) -> dict[str, list[str]]:
    """A table that an earlier release built has no record."""
    if not path.is_file():
        return {}
    record = read_json(path)
    precisions = {each.get("auto_precision") for each in record["environments"]} - {None}
    lines: dict[str, list[Any]] = {
        "Ensue": [", ".join(f"{key} {value}" for key, value in record["ensue"].items() if value)],
        "Inputs": [f"{name} {checksum or ''}" for name, checksum in record["inputs"].items()],
        "Models": [f"{model['name']} {model['revision'] or ''}" for model in record["models"]],
        "Seeds": [", ".join(map(str, record["seeds"]))],
        "Devices": record["devices"],
        "Precision chosen for the device": [", ".join(sorted(precisions))],
        "Libraries": [
            ", ".join(f"{name} {' and '.join(each)}" for name, each in record["libraries"].items())
        ],
        "Made before records were kept": record["unrecorded"],
        "Every job and its settings": [str(path)],
    }
    return {name: _first(texts) for name, texts in lines.items() if any(texts)}


def _first(texts: Sequence[str]) -> list[str]:
    return [*texts[:LINES], *([f"and {len(texts) - LINES:,} more"] if len(texts) > LINES else [])]
