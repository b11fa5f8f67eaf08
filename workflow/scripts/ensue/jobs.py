"""What every job does around its work: logging, its GPU, its provenance, and errors without a traceback."""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from ensue.errors import EnsueError
from ensue.execution import provenance
from ensue.execution.gpus import given_gpu

logger = logging.getLogger("ensue")

# Snakemake gives each script this object. Scripts import the name only for the type checker.
snakemake: Any


def paths(files: Iterable[str]) -> list[Path]:
    return [Path(file) for file in files]


@contextmanager
def job(log: str) -> Iterator[None]:
    """Send progress to the file `log`, and warnings and errors to the terminal as well."""
    file = logging.FileHandler(log, encoding="utf-8")
    file.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    logger.handlers = [file, terminal]
    logger.setLevel(logging.INFO)
    logger.propagate = False
    script = getattr(sys.modules["__main__"], "snakemake", None)
    try:
        with _as_declared(script) if hasattr(script, "rule") else nullcontext():
            yield
    except EnsueError as error:
        logger.error("Error: %s", error)
        sys.exit(1)
    except Exception:
        logger.exception("The job failed.")
        sys.exit(1)


@contextmanager
def _as_declared(script: Any) -> Iterator[None]:
    outputs = list(map(str, script.output))
    provenance.forget(outputs)
    with given_gpu(dict(script.resources.items())):
        yield
    provenance.note_job(script.rule, list(map(str, script.input)), outputs, dict(script.params.items()))
