"""`ensue run`: Snakemake on the installed workflow, in the current folder."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NoReturn

from ensue.installation import ROOT
from ensue.studies.settings.configuration import read_configuration

SNAKEFILE = ROOT / "Snakefile"
FULL_OUTPUT = "--full-output"
HELP = f"""usage: ensue run [TARGET ...] [OPTION ...]

Build tables, figures and the report in this folder, as config/config.yaml says.

targets:
  results/NAME/table.csv  one table or figure; `ensue list` names them
  study                   your own tables, with their plots, references and report
  results/study.zip       a bundle from which others rebuild them
  cloze, coherence        everything of one paper. With no target, everything of both
  estimate TARGET         what it would take: jobs, downloads and disk

options:
  -c, --cores N           how many cores to use (default: all)
  -n, --dry-run           list the jobs, and run none
  --config KEY=VALUE ...  change settings, such as preset=demo. Put targets before it
  --configfile FILE       read more settings from a file
  --profile FOLDER        profiles/gpu or profiles/slurm, for the papers' own models
  {FULL_OUTPUT}           print all that Snakemake says, as .snakemake/log/ keeps it

Any other option goes to Snakemake: see `ensue run {FULL_OUTPUT} --help`."""
# With any of these options, the number of cores is already chosen or does not matter.
_SETS_CORES = re.compile(r"-[a-zA-Z]*[cjn]|--(cor|jobs|dry|exec|(workflow-)?prof)")


def run(arguments: Sequence[str]) -> NoReturn:
    options = list(takewhile("--".__ne__, arguments))
    if {"-h", "--help"} & set(options) and FULL_OUTPUT not in options:
        print(HELP)
        sys.exit()
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(SNAKEFILE), *_defaults(options)]
    given = _without_empty_files([argument for argument in arguments if argument != FULL_OUTPUT])
    os.execv(sys.executable, [*snakemake, *map(_with_bundled_profile, given)])


def _defaults(options: Sequence[str]) -> Iterator[str]:
    if FULL_OUTPUT not in options:
        yield "--logger=ensue"
    has_profile = os.getenv("SNAKEMAKE_PROFILE") or (
        Path("profiles/default").is_dir() and not ROOT.samefile(Path.cwd())
    )
    if not (has_profile or any(map(_SETS_CORES.match, options))):
        yield "--cores=all"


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
