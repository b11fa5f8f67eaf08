"""Further sections of the report. Each is one module of this folder, with a template beside it.

`NAME.py` defines `section(page: Page) -> Section | None`, and returns None if it has nothing to show.
`NAME.html` is its Jinja template, which is given the section's `values` and the report's `spec`. It may
import the macros of `parts.html`. The page takes in `NAME.css` and `NAME.js` too, where they exist.
"""

import pkgutil
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from ensue.records.specs import ReportSpec, RunAudit
from ensue.reporting.quoting import Quoting

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Page:
    """What a section is made from. Any text of a dataset must be read through `quoting`.

    `runs` has, by the name of each table of scores, the runs whose predictions still give its cells.
    `headings` has the heading of each table, by its name. That name is also its anchor on the page.
    """

    spec: ReportSpec
    quoting: Quoting
    runs: Mapping[str, RunAudit]
    headings: Mapping[str, str]


@dataclass(frozen=True)
class Section:
    """`summary` has sentences for the top of the page. `replaces` names the tables that it shows itself."""

    title: str
    values: Mapping[str, Any]
    summary: Sequence[str] = ()
    replaces: Collection[str] = ()


def sections_of(page: Page) -> dict[str, Section]:
    """The sections that have something to show, by the names of their modules, which are their anchors."""
    found = {}
    for module in pkgutil.iter_modules([str(FOLDER)]):
        if section := import_module(f"{__name__}.{module.name}").section(page):
            found[module.name] = section
    return found


def files_of(names: Collection[str], ending: str) -> list[Path]:
    """The style sheets or the scripts of these sections."""
    files = (FOLDER / f"{name}{ending}" for name in names)
    return [file for file in files if file.is_file()]
