"""The options with which the user gave settings, so that the report's commands can repeat them."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ensue.records.credentials import REMOVED, keys_in_text
from ensue.studies.settings.configuration import read_configuration

_ADDRESS_WITH_LOGIN = re.compile(r"://[^/\s]*@")


class CallOptions(NamedTuple):
    """The words after `--configfile`, and those after `--config`."""

    files: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()


NO_OPTIONS = CallOptions()


def call_options(files: Iterable[str | Path], typed: Iterable[str]) -> CallOptions:
    """The report is shared, so paths are relative to the study, and nothing private stays in."""
    paths = [os.path.relpath(file) for file in files if read_configuration(Path(file))]
    settings = []
    for entry in typed:
        name = entry.partition("=")[0]
        if name == "contact":
            continue
        if _ADDRESS_WITH_LOGIN.search(entry) or any(keys_in_text(entry)):
            settings.append(f"{name}={REMOVED}")
        else:
            settings.append(entry)
    return CallOptions(tuple(paths), tuple(settings))
