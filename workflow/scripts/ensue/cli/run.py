"""`ensue run`: Snakemake on the installed workflow, in the current folder."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from ensue.installation import ROOT
from ensue.studies.settings.configuration import read_configuration

SNAKEFILE = ROOT / "Snakefile"


def run(arguments: Sequence[str]) -> NoReturn:
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(SNAKEFILE)]
    os.execv(sys.executable, [*snakemake, *map(_with_bundled_profile, _without_empty_files(arguments))])


def _without_empty_files(arguments: Sequence[str]) -> list[str]:
    """Snakemake refuses a `--configfile` of comments alone, so it gets one that holds `{}` instead."""
    result, flag = [], ""
    for argument in arguments:
        flag = argument if argument.startswith("-") else flag
        value = re.sub("^--configfiles?=", "", argument)
        is_empty = (
            flag.startswith("--configfile") and Path(value).is_file() and not read_configuration(Path(value))
        )
        result.append(
            argument.removesuffix(value) + str(ROOT / "config/empty.yaml") if is_empty else argument
        )
    return result


def _with_bundled_profile(argument: str) -> str:
    """Let `profiles/NAME` mean what it does in a checkout, unless this folder has its own."""
    match = re.fullmatch(r"(--[a-z-]*profile=)?(?:\./)?(profiles/.+)", argument)
    if match and not Path(match[2]).exists() and (ROOT / match[2]).exists():
        return f"{match[1] or ''}{ROOT / match[2]}"
    return argument
