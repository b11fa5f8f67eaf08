"""What every job does around its work: logging, its GPU, its record, and errors without a traceback."""

import gc
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from ensue.errors import EnsueError
from ensue.execution import provenance
from ensue.execution.environment import loaded_source
from ensue.execution.file_watch import watching
from ensue.execution.gpus import given_gpu
from ensue.execution.lifeline import follow_lifeline
from ensue.execution.terminal import use_display
from ensue.execution.used_files import with_used_files
from ensue.records import precision
from ensue.records.jobs import PROVENANCE, Job

logger = logging.getLogger("ensue")

# Snakemake gives each script this object. Scripts import the name only for the type checker.
snakemake: Any
_NO_JOB = Job("", {}, {}, [])


def paths(files: Iterable[str]) -> list[Path]:
    return [Path(file) for file in files]


@contextmanager
def job(log: str) -> Iterator[Job]:
    """Yield the planned job, with its GPU, and leave its record."""
    # At the usual 700, Python spends a second looking for garbage in a large vocabulary as it is read.
    gc.set_threshold(100_000)
    script = getattr(sys.modules["__main__"], "snakemake", None)
    with logged(log), _as_declared(script) if hasattr(script, "rule") else nullcontext(_NO_JOB) as planned:
        yield planned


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
def _as_declared(script: Any) -> Iterator[Job]:
    planned: Job = script.params.get("job") or provenance.unplanned_job(
        script.rule, list(map(str, script.input)), list(map(str, script.output)), dict(script.params.items())
    )
    recorded = _recorded(planned, script.rule) if planned.outputs else nullcontext()
    with recorded, given_gpu(dict(script.resources.items())):
        yield planned


@contextmanager
def _recorded(planned: Job, rule: str) -> Iterator[None]:
    for table in planned.tables:
        Path(table + PROVENANCE).unlink(missing_ok=True)
    record = provenance.begin(planned, rule)
    agreement = precision.agreement_file(planned.outputs[0], planned.settings)
    os.environ[precision.INHERITED] = provenance.inherited_precision(planned)
    os.environ[precision.AGREEMENT] = str(agreement or "")
    with watching() as watch:
        yield
    provenance.complete(with_used_files(record, watch), loaded_source())
