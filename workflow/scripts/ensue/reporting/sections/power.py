"""What the test sets of a user's own tables can detect. Without a table, it is told under an assumption."""

from pathlib import Path

from ensue.audit.power import assumed_power, table_power
from ensue.reporting.power import readable_power
from ensue.reporting.sections import Page, Section
from ensue.studies.plan import STUDIES
from ensue.studies.scores.audit import POWER


def section(page: Page) -> Section | None:
    """The papers' tables have hundreds of test sets, so their power is shown only where it was built."""
    settings, grids, tested = page.spec["power"], [], set()
    own = {name: runs for name, runs in page.runs.items() if not _is_of_a_paper(name)}
    for name, runs in own.items():
        if powers := table_power(runs, settings):
            grids.append(readable_power(page.headings[name], powers, settings, runs))
            tested |= {each.test for each in powers}
    audited = {name.removesuffix("/audit") for name in page.spec["told"] if not _is_of_a_paper(name)}
    tests = {
        each["name"]: Path(each["files"].get("test", ""))
        for each in page.spec["datasets"]
        if each["name"] not in tested and each["name"].split()[0] in audited
    }
    if assumed := [assumed_power(name, file, settings) for name, file in tests.items() if file.is_file()]:
        grids.append(readable_power("Before any model is scored", assumed, settings))
    if not grids:
        return None
    return Section("Is the test set large enough?", {"grids": grids}, replaces=[name + POWER for name in own])


def _is_of_a_paper(product: str) -> bool:
    return product.partition("/")[0] in STUDIES
