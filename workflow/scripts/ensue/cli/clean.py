"""`ensue clean`: the runs and features that nothing needs any more."""

import argparse
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from ensue.cli.common import add_settings, given_settings
from ensue.errors import EnsueError

LOCKS = Path(".snakemake/locks")
NAMED_TABLES = 3


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "list the runs and features that no configured result and no built table needs"
    clean = commands.add_parser("clean", help=summary, description=summary)
    clean.set_defaults(command=_clean)
    clean.add_argument("--delete", action="store_true", help="delete them")
    add_settings(clean)


def _clean(args: argparse.Namespace) -> None:
    from ensue.studies.orphans import find_unneeded

    if args.delete and any(LOCKS.glob("*")):
        raise EnsueError("Ensue seems to be running in this folder. If it is not, use `ensue run --unlock`.")
    unneeded = find_unneeded(given_settings(args))
    total = 0
    for orphan in unneeded.orphans:
        size = orphan.size
        total += size
        print(f"{_printed_size(size):>9}  {orphan.path}", flush=True)
        if args.delete:
            for path in orphan.made:
                _delete(path)
    if not unneeded.orphans:
        summary = "There is nothing to clean."
    elif args.delete:
        summary = f"Deleted {_printed_size(total)}."
    else:
        summary = f"`ensue clean --delete` would delete these {_printed_size(total)}."
    print(summary, file=sys.stderr)
    if tables := unneeded.holding_tables:
        named = ", ".join(tables[:NAMED_TABLES]) + (" and more" if len(tables) > NAMED_TABLES else "")
        print(
            f"Some runs or features are no longer configured, but stay for {named}. "
            "To free them, build those results again or delete them.",
            file=sys.stderr,
        )


def _delete(path: Path) -> None:
    """The folders above it go too, as far as they are empty."""
    try:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    except OSError as error:
        raise EnsueError(f"Could not delete {path}: {error.strerror or error}.") from error
    with suppress(OSError):
        for folder in path.parents:
            folder.rmdir()


def _printed_size(size: int) -> str:
    for unit, factor in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size >= factor:
            return f"{size / factor:,.1f} {unit}"
    return f"{size} B"
