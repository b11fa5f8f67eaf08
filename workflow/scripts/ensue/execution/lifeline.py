"""A job ends when the Snakemake that started it is killed, so that it pays for no further request.

Snakemake holds a lock, which the system releases however that process ends, and each job waits for the lock.
A job on a cluster is started by a Snakemake of its own, so it outlives the one that submitted it.
"""

import atexit
import fcntl
import os
import tempfile
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

VARIABLE = "ENSUE_LIFELINE"


@cache
def hold_lifeline() -> None:
    """Tie the jobs that this process starts to its life."""
    descriptor, name = tempfile.mkstemp(prefix="ensue-lifeline-")
    atexit.register(Path(name).unlink, missing_ok=True)
    os.environ[VARIABLE] = ""
    # Some cluster file systems have no locks.
    with suppress(OSError):
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        os.environ[VARIABLE] = name


def follow_lifeline() -> None:
    if name := os.getenv(VARIABLE):
        threading.Thread(target=_exit_once_released, args=[Path(name)], daemon=True).start()


def _exit_once_released(lock: Path) -> None:
    # A job in a container may not see the file.
    with suppress(OSError), lock.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_SH)
        # An exception would wait for the threads that are sending requests.
        os._exit(1)
