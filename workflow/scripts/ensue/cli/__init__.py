"""The `ensue` command."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from ensue.cli import clean, coherence, evaluate, init, inspect, listing, run, score, status
from ensue.errors import EnsueError
from ensue.models.kernels.allocator import allow_allocator_tuning


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper) and isinstance(sys.stderr, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.basicConfig(format="warning: %(message)s", level=logging.WARNING)
    allow_allocator_tuning()
    try:
        # argparse would take some of Snakemake's arguments, such as --help, for its own.
        if arguments[:1] == ["run"]:
            run.run(arguments[1:])
        args = _parser().parse_args(arguments)
        return args.command(args) or 0
    except EnsueError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except BrokenPipeError:
        # The reader, such as `head`, has closed the pipe. Python would try to flush it again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="ensue", description="Can language models tell what follows?")
    parser.add_argument("--version", action="version", version=f"ensue {version('ensue')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("run", help="build tables, figures and the report in this folder")
    for command in (evaluate, coherence, listing, status, clean, init, inspect, score):
        command.add_to(commands)
    return parser
