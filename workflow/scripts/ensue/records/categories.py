"""The columns that a user keeps, such as an item's topic. They lie in a file of their own, beside the items.

A category is no `group`: that word stands for an item's kin, as in `datasets/groups.py`.
"""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from ensue.records.digests import digest
from ensue.records.endings import right_ending
from ensue.records.files import read_json, write_json
from ensue.records.items import Item


def write_categories(path: Path, items: Iterable[Item]) -> None:
    """A digest of the right candidate is stored too, to show whether an id still means the same item."""
    entries = {item.id: {"right": digest(right_ending(item)), "cells": item.categories} for item in items}
    write_json(path, entries)


def read_categories(path: Path) -> dict[str, dict[str, str]]:
    """Each item's cells, by its id."""
    return {id: entry["cells"] for id, entry in read_json(path).items()}


def categories_of(path: Path, right_candidates: Mapping[str, str | None]) -> dict[str, dict[str, str]]:
    """As `read_categories`, but only for the ids that still have these right candidates."""
    return {
        id: entry["cells"]
        for id, entry in read_json(path).items()
        if entry["right"] == digest(right_candidates.get(id))
    }


def column_name(header: str, taken: Collection[str]) -> str:
    """A kept column keeps its header, unless Ensue has a column of that name."""
    while header in taken:
        header = f"kept_{header}"
    return header


def with_categories(record: Mapping[str, Any], categories: Mapping[str, str]) -> dict[str, Any]:
    joined = dict(record)
    for header, cell in categories.items():
        joined[column_name(header, joined)] = cell
    return joined
