"""`ensue status`: whether each built table is current."""

import argparse
import sys
from functools import partial, reduce
from pathlib import Path

from ensue.cli.common import setting


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "say whether each built table is current, or stale and why; exit with 1 if any is stale"
    status = commands.add_parser("status", help=summary, description=f"{summary}. Builds nothing.")
    status.set_defaults(command=_status)
    add_list = partial(status.add_argument, nargs="+", action="extend", default=[])
    add_list("--configfile", "--configfiles", type=Path, metavar="FILE", help="as you give it to `ensue run`")
    add_list("--config", "-C", type=setting, metavar="KEY=VALUE", help="likewise")


def _status(args: argparse.Namespace) -> int:
    from ensue.studies.settings.configuration import CONFIG_FILE, merged, read_configuration
    from ensue.studies.status import statuses

    files = [*filter(Path.exists, [CONFIG_FILE]), *args.configfile]
    lines = statuses(reduce(merged, [*map(read_configuration, files), *args.config], {}))
    for name, why in lines.items():
        print(name.ljust(max(map(len, lines))), f"stale: {why}" if why else "current", sep="  ")
    if not lines:
        print("No table has been built in this folder.", file=sys.stderr)
    return int(any(lines.values()))
