"""What every job does around its work: logging, its GPU, its record, and errors without a traceback."""

import gc
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from ensue.errors import EnsueError
from ensue.execution import provenance
from ensue.execution.environment import forget_auto_precision, loaded_source
from ensue.execution.file_watch import watching
from ensue.execution.gpus import given_gpu, gpu_count
from ensue.execution.imports import imports_of
from ensue.execution.lifeline import follow_lifeline
from ensue.execution.terminal import use_display
from ensue.execution.used_files import with_used_files
from ensue.records import precision
from ensue.records.jobs import PROVENANCE, Job, Settings
from ensue.records.stages import declared

logger = logging.getLogger("ensue")

# Snakemake gives each script this object. Scripts import the name only for the type checker.
snakemake: Any


def run_job(job: Job, rule: str, log: str, threads: int, resources: Settings) -> None:
    """Call the function of the job's stage, on the GPU that the job was given, and leave its record."""
    function = declared(job.stage).function
    assert function
    # Libraries are loaded first, so that they neither write to the job's log nor count as files that it used.
    for module in imports_of(job.stage):
        import_module(module)
    # At the usual 700, Python spends a second looking for garbage in a large vocabulary as it is read.
    gc.set_threshold(100_000)
    job = replace(job, context=replace(job.context, threads=threads, gpus=gpu_count(resources)))
    with logged(log), _recorded(job, rule), given_gpu(resources):
        function(job)


@contextmanager
def logged(log: str) -> Iterator[None]:
    """Send progress to the file `log`, and warnings and errors to the terminal too. End with Snakemake."""
    follow_lifeline()
    file = logging.FileHandler(log, encoding="utf-8")
    file.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    use_display(log)
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    logger.handlers = [file, terminal]
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        yield
    except EnsueError as error:
        logger.error("Error: %s", error)
        sys.exit(1)
    except Exception:
        logger.exception("The job failed.")
        sys.exit(1)


@contextmanager
def _recorded(job: Job, rule: str) -> Iterator[None]:
    for table in job.tables:
        Path(table + PROVENANCE).unlink(missing_ok=True)
    forget_auto_precision()
    record = provenance.begin(job, rule)
    agreement = precision.agreement_file(job.outputs[0], job.settings)
    os.environ[precision.INHERITED] = provenance.inherited_precision(job)
    os.environ[precision.AGREEMENT] = str(agreement or "")
    with watching() as watch:
        yield
    provenance.complete(with_used_files(record, watch), loaded_source())
