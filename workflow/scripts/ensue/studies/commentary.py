"""What Ensue adds to Snakemake's messages, with any logger: what is coming, where it is, and plain errors."""

import atexit
import logging
import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from ensue.records.jobs import Jobs
from ensue.studies.missing_cells import missing_notes
from ensue.studies.plan import Plan
from ensue.studies.targets import BUNDLE, REPORT, products_among, short_name

NAMED = 3
NAMED_TARGETS = ("all", "study", "cloze", "coherence", "demo", "check", "estimate", "fetch", "sheets")
# Snakemake wraps what the rules raise, in an input function or anywhere else.
_OURS = re.compile(
    r'\w+ in .*?[/"]rules/\w+\.smk", line \d+:\n'
    r"(?:Error:\n  (?:Workflow|Ensue)Error:\s(?P<in_function>.*?)\nWildcards:"
    r'|(?!Error:)(?P<elsewhere>.*?)(?=\n  File "|\Z))',
    re.S,
)


def plain_errors(record: logging.LogRecord) -> bool:
    """A logging filter that leaves the cause alone. A fault in the code keeps its traceback."""
    if getattr(record, "exception", "") in ("WorkflowError", "InputFunctionException", "EnsueError") and (
        found := _OURS.match(record.getMessage())
    ):
        record.msg = f"error: {textwrap.dedent(found['in_function'] or found['elsewhere']).strip()}"
    return True


class Commentary(logging.Filter):
    """`targets` and `jobs` can be had only once Snakemake has read all rules."""

    def __init__(self, plan: Plan, targets: Callable[[], list[str]], jobs: Callable[[], Jobs]) -> None:
        super().__init__()
        self._plan, self._targets, self._jobs = plan, targets, jobs
        self._has_begun = False

    def filter(self, record: logging.LogRecord) -> bool:
        text, is_start = str(record.msg), getattr(record, "event", None) == "run_info"
        if unknown := re.match(
            r"MissingRuleException.*\nNo rule to produce (.+?)( \(if you .*)?$", text, re.S
        ):
            record.msg = f"error: No rule to produce {unknown[1]}. {self._advice(unknown[1])}"
        elif (is_start or text.startswith("Nothing to be done")) and not self._has_begun:
            self._has_begun = True
            # For the progress display, which ends by printing them.
            record.ensue_tables = self._printed_tables()
            if is_start:
                _say(self._overview())
            else:
                self.conclude()
        return True

    def conclude(self) -> None:
        """This runs at the very end, since Snakemake prints more after its last hook."""
        atexit.register(_say, list(self._places()))

    @cached_property
    def _asked(self) -> dict[str, str]:
        return products_among(self._plan, self._targets())

    def _files(self) -> list[str]:
        return [stem + self._plan.endings[product][0] for product, stem in self._asked.items()]

    def _overview(self) -> Iterator[str]:
        if files := [*self._files(), *(each for each in (REPORT, BUNDLE) if each in self._targets())]:
            more = f", and {len(files) - NAMED:,} more" if len(files) > NAMED else ""
            yield f"To build: {', '.join(files[:NAMED])}{more}."
        jobs = (self._jobs().making(self._plan.files(product)[0]) for product in self._asked)
        notes = list(dict.fromkeys(note for job in jobs if job for note in missing_notes(job.settings)))
        preset = self._plan.catalogue.preset
        # A greeting tells what its preset leaves out, so those cells are no news.
        told = preset["left_out"]["note"] if "greeting" in preset else None
        if told in notes:
            yield preset["greeting"]
            notes.remove(told)
        # A cell that needs two files has both their notes.
        notes = [note for note in notes if sum(other in note for other in notes) < 3]
        tables = (self._plan.score_tables.get(product) for product in self._asked)
        cells = [each["cell"] for table in tables if table for each in table["cells"]]
        cells = [cell for cell in cells if not told or cell.get("note") != told]
        if count := sum(cell["status"] == "missing" for cell in cells):
            yield f"{count:,} of {len(cells):,} scores will be missing."
        elif notes:
            yield "Some cells will be missing."
        yield from (f"  {note}" for note in notes[:NAMED])
        if notes[NAMED:]:
            yield "  Each table gives its other reasons."

    def _places(self) -> Iterator[str]:
        files = [file for file in self._files() if Path(file).exists()]
        if len(files) > NAMED:
            folders = sorted({"/".join(Path(file).parts[:-1][:2]) + "/" for file in files})
            where = ", ".join(folders) if len(folders) <= NAMED and "results/" not in folders else "results/"
            yield f"The {len(files):,} tables and figures are under {where}"
        for file in files if len(files) <= NAMED else []:
            is_table = file.endswith(".csv")
            forms = ".md, .tex and .cells.csv" if is_table else ".pdf"
            yield f"The {'table' if is_table else 'figure'} is {file}, and lies beside it as {forms}."
        for what, file in (("report", REPORT), ("bundle", BUNDLE)):
            if file in self._targets() and Path(file).exists():
                yield f"The {what} is {file}"

    def _printed_tables(self) -> list[str]:
        tables = [product for product in self._asked if product in self._plan.tables]
        if len(tables) > NAMED:
            tables = [product for product in tables if product in self._plan.score_tables]
        return [self._asked[product] for product in tables] if len(tables) <= NAMED else []

    def _advice(self, target: str) -> str:
        plan, ending = self._plan, "".join(Path(target).suffixes)
        if reason := _why_data_lacks(plan, target):
            return reason
        known = {_bare(file): file for file in (REPORT, BUNDLE)} | {name: name for name in NAMED_TARGETS}
        for product, ends in plan.endings.items():
            file = short_name(plan, product)
            if ending in ends or (ending == ".bib" and product in plan.tables):
                file = file.removesuffix(ends[0]) + ending
            known |= dict.fromkeys([product, _bare(file)], file)
        name = _bare(target)
        known |= {_bare(BUNDLE): BUNDLE} if ending else {}
        close = get_close_matches(f"{name}/table" if f"{name}/table" in known else name, known, n=1)
        return f"Did you mean {known[close[0]]}?" if close else "`ensue list` shows the targets."


def _why_data_lacks(plan: Plan, target: str) -> str:
    """Why a table that other data has cannot be built for this data. It is empty for any other target."""
    catalogue, folder = plan.catalogue, Path(target).parent.name
    table = _bare(Path(target).name).partition("-")[0]
    if table == "audit" and folder in catalogue.texts.by_name:
        return (
            f"{folder} holds rated texts, which have no right answer for a shortcut to give away. "
            f"results/{folder}/items.csv flags faulty texts, and each table's TABLE-cues.csv shows what a "
            "measure knows beyond length and system."
        )
    names = {*catalogue.datasets, *catalogue.texts.by_name, *catalogue.corpora.by_name}
    if table == "battery" and folder in names and f"{folder}/battery" not in plan.endings:
        return (
            f"The battery damages whole documents, and {folder} is not read from any. Add a corpus of "
            "documents under `corpora`, or set origin=raw for the coherence paper's corpora."
        )
    return ""


def _bare(target: str) -> str:
    return target.lower().rpartition("results/")[2].partition(".")[0].strip("/")


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        print(line, file=sys.stderr)
