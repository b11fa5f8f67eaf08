# Find the workflow's files, and make the package that lies among them importable.

import atexit
import gc
import os
import re
import shlex
import sys
import tarfile
import tempfile
from importlib.util import find_spec
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.sourcecache import HostingProviderFile, LocalGitFile


def unpacked(repository, ref):
    """Snakemake reads a module from git file by file, but Python needs the package as a folder."""
    commit, link = repository.commit(ref).hexsha, Path(".snakemake/ensue/workflow").absolute()
    folder = link.with_name(commit)
    if not folder.exists():
        link.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(dir=link.parent))
        with tempfile.TemporaryFile() as stream:
            repository.archive(stream, commit)
            stream.seek(0)
            tarfile.open(fileobj=stream).extractall(scratch, filter="data")
        (scratch / "COMMIT").write_text(commit)
        scratch.rename(folder)
    # Bundled inputs keep their names from one commit to the next, so that an upgrade does not rerun all.
    if link.resolve() != folder.resolve():
        link.unlink(missing_ok=True)
        link.symlink_to(commit)
    return link


def root_of(source):
    if isinstance(source, HostingProviderFile):
        return unpacked(source.hosted_repo.repo, source.ref)
    if isinstance(source, LocalGitFile):
        from git import Repo

        return unpacked(Repo(source.repo_path), source.ref)
    if not source.is_local:
        raise WorkflowError("Name Ensue's Snakefile by a path, github() or gitlab(), not by a URL.")
    return Path(source.get_path_or_uri(secret_free=True)).resolve().parent


# Planning makes a great many objects and frees few. At the usual threshold of 700, Python would spend a third
# of the time looking for garbage among them.
gc.freeze()
gc.set_threshold(200_000)
# It would also search them all as it exits.
atexit.register(gc.freeze)

ROOT = root_of(workflow.current_basedir)
SCRIPTS = str(ROOT / "workflow" / "scripts")

# Jobs that start together would each read their script from a module's git repository, and Snakemake cannot
# do that in two threads at once. This puts the scripts into its cache beforehand.
workflow.source_path("../workflow/scripts/run_stage.py")
workflow.source_path("../workflow/scripts/run_survey.py")

# The rules and their jobs use the package that lies beside them, whichever other one is installed.
sys.path.insert(0, SCRIPTS)
os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, [SCRIPTS, os.getenv("PYTHONPATH")])))

# Snakemake puts this path into shell commands as it is, which fails if it has a space.
if os.path.exists(sys.executable) and re.search(r"[^\w./+@-]", sys.executable):
    sys.executable = shlex.quote(sys.executable)

PLANNING_NEEDS = ("langcodes", "mwparserfromhell", "openpyxl", "pyarrow", "regex", "sentencex")

if not all(map(find_spec, PLANNING_NEEDS)):

    conda: str(ROOT / "envs" / "planning.yaml")


if not all(map(find_spec, PLANNING_NEEDS)):
    raise WorkflowError("Ensue's libraries are not installed. Add --sdm conda, or install Ensue with pip.")
