"""`ensue status`: whether each built table is current."""

import argparse
import sys

from ensue.cli.common import add_settings, given_settings


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "say whether each built table is current, or stale and why; exit with 1 if any is stale"
    status = commands.add_parser("status", help=summary, description=f"{summary}. Builds nothing.")
    status.set_defaults(command=_status)
    add_settings(status)


def _status(args: argparse.Namespace) -> int:
    from ensue.studies.status import statuses

    lines = statuses(given_settings(args))
    for name, why in lines.items():
        print(name.ljust(max(map(len, lines))), f"stale: {why}" if why else "current", sep="  ")
    if not lines:
        print("No table has been built in this folder.", file=sys.stderr)
    return int(any(lines.values()))
