"""`ensue run`: Snakemake on the installed workflow, in the current folder."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from ensue.installation import ROOT

SNAKEFILE = ROOT / "Snakefile"


def run(arguments: Sequence[str]) -> NoReturn:
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(SNAKEFILE)]
    os.execv(sys.executable, [*snakemake, *map(_with_bundled_profile, arguments)])


def _with_bundled_profile(argument: str) -> str:
    """Let `profiles/NAME` mean what it does in a checkout, unless this folder has its own."""
    match = re.fullmatch(r"(--[a-z-]*profile=)?(?:\./)?(profiles/.+)", argument)
    if match and not Path(match[2]).exists() and (ROOT / match[2]).exists():
        return f"{match[1] or ''}{ROOT / match[2]}"
    return argument
