"""What every job does around its work: logging, its GPU, its record, and errors without a traceback."""

import fcntl
import gc
import logging
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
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
from ensue.execution.job_records import record_file, stored_record
from ensue.execution.lifeline import follow_lifeline
from ensue.execution.terminal import use_display
from ensue.execution.used_files import with_used_files
from ensue.models.kernels.allocator import allow_allocator_tuning
from ensue.records import precision
from ensue.records.jobs import PROVENANCE, Job, Settings
from ensue.records.stages import declared

logger = logging.getLogger("ensue")

# Snakemake gives each script this object. Scripts import the name only for the type checker.
snakemake: Any


def run_job(job: Job, rule: str, log: str, threads: int, resources: Settings) -> None:
    """Call the function of each step's stage, on the GPU that the job was given, and leave its record."""
    steps = job.context.earlier_steps
    # Libraries are loaded first, so that they neither write to the job's log nor count as files that it used.
    for step in (*steps, job):
        for module in imports_of(step.stage):
            import_module(module)
    # At the usual 700, Python spends a second looking for garbage in a large vocabulary as it is read.
    gc.set_threshold(100_000)
    allow_allocator_tuning()
    context = replace(job.context, threads=threads, gpus=gpu_count(resources), loaded={})
    forget_auto_precision()
    with logged(log), given_gpu(resources):
        for step in steps:
            _run_earlier_step(replace(step, context=context))
        if steps:
            logger.info("Making %s", job.output)
        _run_step(replace(job, context=context), rule)


def _run_step(job: Job, rule: str) -> None:
    function = declared(job.stage).function
    assert function
    with _recorded(job, rule):
        function(job)


def _run_earlier_step(step: Job) -> None:
    """Snakemake does not know of it, so the folder is made, and a failure cleared away, here."""
    step.output.parent.mkdir(parents=True, exist_ok=True)
    with _locked(step.output.parent) if step.is_trivial else nullcontext():
        # It had no result when it was planned. One that is there now is from an earlier attempt of this call,
        # or from another job that needs it too.
        if step.output.exists() and stored_record(record_file(step.outputs[0])):
            return
        logger.info("Making %s", step.output)
        try:
            _run_step(step, step.stage)
        except BaseException:
            # Snakemake's own message names the batch's last step.
            logger.error("Could not make %s.", step.output)
            for output in step.output_paths:
                shutil.rmtree(output, ignore_errors=True)
                output.unlink(missing_ok=True)
            raise


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        # Some cluster file systems have no locks. Both jobs then write the same.
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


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
    record = provenance.begin(job, rule)
    agreement = precision.agreement_file(job.outputs[0], job.settings)
    os.environ[precision.INHERITED] = provenance.inherited_precision(job)
    os.environ[precision.AGREEMENT] = str(agreement or "")
    with watching() as watch:
        yield
    provenance.complete(with_used_files(record, watch), loaded_source())
