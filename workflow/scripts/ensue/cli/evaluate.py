"""`ensue eval`: score models on a dataset, and print the table."""

import argparse
import atexit
import gc
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ensue.cli.common import mapping, option, print_records
from ensue.errors import EnsueError

OBJECTS_BETWEEN_COLLECTIONS = 50_000


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "score models on a benchmark or a file, with intervals and paired tests"
    command = commands.add_parser("eval", help=summary, description=summary)
    command.set_defaults(command=_evaluate)
    add = command.add_argument
    add("data", metavar="DATA", help="a built-in name such as xcopa-id, or a file of items")
    add(
        "models",
        nargs="+",
        metavar="MODEL",
        help="a name on Hugging Face, a folder, a built-in name, or column:HEADER",
    )
    add(
        "--columns",
        type=mapping,
        metavar="YAML",
        help="other headers: '{context: [A, B], right: C, wrong: D}', or '{text: A, ratings: [B, C]}'",
    )
    add("--language", metavar="L", help="a code such as id or pt-BR")
    add("--limit", type=int, metavar="N", help="score only a seeded sample of this many items")
    add("--by", action="append", default=[], metavar="COLUMN", help="also score each of this column's groups")
    add(
        "--metrics",
        type=lambda text: text.replace(",", " ").split(),
        action="extend",
        default=[],
        metavar="LIST",
        help="in the place of the usual metric, such as spearman,spearman_by_source",
    )
    add(
        "--set",
        type=_setting,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a setting of the models, such as shots=5 or endpoint=URL; may be repeated",
    )
    add("--save", type=Path, metavar="FOLDER", help="write a study that builds the same table")
    add("--json", action="store_true", help="print a line of JSON for each cell")


def _setting(text: str) -> tuple[str, Any]:
    """A list or a mapping is YAML. Any other value stays text, until the schema gives it its type."""
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("expected KEY=VALUE")
    if value.startswith(("[", "{")):
        # A template may start with a brace too.
        with suppress(argparse.ArgumentTypeError):
            return option(text)
    return key, value


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """The libraries make a million lasting objects, which Python would search for garbage again and again."""
    thresholds = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # It would search them several more times as it exits.
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@_collecting_seldom()
def _evaluate(args: argparse.Namespace) -> None:
    from ensue.cli.printed_tables import print_grid
    from ensue.direct.evaluation import EvaluationRequest, evaluate_request
    from ensue.direct.names import PRODUCT

    settings = dict(args.set)
    if len(settings) < len(args.set):
        raise EnsueError("--set: a key is given twice. Give several values as a list, as in 'shots=[0, 5]'.")
    request = EvaluationRequest(
        models=args.models,
        data=args.data,
        columns=args.columns,
        language=args.language,
        by=args.by,
        metrics=args.metrics,
        limit=args.limit,
        settings=settings,
        save=args.save and args.save.expanduser(),
        announce=lambda step: print(f"{step} ...", file=sys.stderr),
    )
    try:
        result = evaluate_request(request)
    except EnsueError as error:
        raise EnsueError(_in_one_line(error)) from error
    if args.json:
        print_records(result.cells.astype(object).where(result.cells.notna(), None).to_dict("records"))
    else:
        for grid in result.tables:
            print_grid(grid, len(grid.rows))
    if args.save:
        command = f"cd {shlex.quote(str(args.save))} && ensue run results/{PRODUCT}.csv"
        print(f"Saved the study. To build its table: {command}", file=sys.stderr)


def _in_one_line(error: EnsueError) -> str:
    from ensue.corpora.sheets import SheetError

    if isinstance(error, SheetError) and len(error.faults) > 1:
        first, count = error.faults[0], len(error.faults)
        return f"{first} That is the first of {count} faults, which `ensue inspect` lists."
    *lines, last = (line.strip() for line in str(error).splitlines())
    return " ".join([*(line if line.endswith((".", ":", "?")) else f"{line};" for line in lines), last])
