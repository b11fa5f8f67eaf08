"""The values of options, and output, as all commands have them."""

import argparse
import json
import sys
from collections.abc import Iterable, Mapping
from functools import partial, reduce
from pathlib import Path
from typing import Any

import yaml

from ensue.records.repeated_keys import refuse_repeated_keys


def mapping(text: str) -> dict[str, Any]:
    value = _yaml(text)
    if not isinstance(value, dict):
        raise argparse.ArgumentTypeError("expected '{KEY: VALUE, ...}', with a space after each colon")
    return value


def option(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("expected KEY=VALUE")
    return key, _yaml(value)


def setting(text: str) -> dict[str, Any]:
    """Snakemake reads these as text, which the schema then gives its types."""
    key, _ = option(text)
    return {key: _yaml(text.partition("=")[2], yaml.BaseLoader)}


def add_settings(command: argparse.ArgumentParser) -> None:
    add_list = partial(command.add_argument, nargs="+", action="extend", default=[])
    add_list("--configfile", "--configfiles", type=Path, metavar="FILE", help="as you give it to `ensue run`")
    add_list("--config", "-C", type=setting, metavar="KEY=VALUE", help="likewise")


def given_settings(args: argparse.Namespace) -> dict[str, Any]:
    """The configuration that `ensue run` would have with the same options."""
    from ensue.studies.settings.configuration import CONFIG_FILE, merged, read_configuration

    files = [*filter(Path.exists, [CONFIG_FILE]), *args.configfile]
    return reduce(merged, [*map(read_configuration, files), *args.config], {})


def _yaml(text: str, loader: Any = yaml.SafeLoader) -> Any:
    refuse_repeated_keys(text, "The command line")
    try:
        return yaml.load(text, loader)
    except yaml.YAMLError as error:
        raise argparse.ArgumentTypeError(f"not YAML: {error}") from error


def print_records(records: Iterable[Mapping[str, Any]]) -> int:
    count = 0
    for record in records:
        print(json.dumps(record, ensure_ascii=False))
        count += 1
    sys.stdout.flush()
    return count
