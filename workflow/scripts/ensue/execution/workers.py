"""Starting a script as a fork of a process that has its libraries loaded.

Importing transformers takes longer than most jobs of a small study. A worker imports what the script names,
and what earlier jobs of the same stage went on to import. Each job still has a process of its own.
"""

import atexit
import gc
import os
import runpy
import shlex
import signal
import subprocess
import sys
import traceback
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, Pipe
from pathlib import Path

from ensue.execution.imports import imports_of
from ensue.models.scorers import KINDS
from ensue.records.jobs import Job

# The rules quote a path with spaces, as Snakemake hands it to a shell.
_PYTHON = sys.executable if Path(sys.executable).exists() else shlex.split(sys.executable)[0]
# As Snakemake sets them. A fork does not inherit a pool of threads.
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "GOTO", "OPENBLAS", "MKL", "NUMEXPR")}
_GPU_DRIVERS = ("/dev/nvidiactl", "/dev/dxg", "/dev/kfd")


def can_fork() -> bool:
    """Neither macOS's libraries nor a GPU's driver survive a fork."""
    has_gpu = any(Path(driver).exists() for driver in _GPU_DRIVERS)
    return sys.platform == "linux" and not has_gpu and not os.getenv("ENSUE_NO_FORK")


class Workers:
    """`run` may be called from several threads, and each then has a worker to itself."""

    def __init__(self) -> None:
        self._imported: dict[str, list[str]] = {}
        self._idle: dict[frozenset[tuple[str, str]], list[Connection]] = defaultdict(list)

    def run(self, script: str, job: Job, variables: Mapping[str, str]) -> int:
        """Return the script's exit status."""
        stage, environment = job.stage_with_kind, {**os.environ, **_ONE_THREAD, **variables}
        idle = self._idle[frozenset(environment.items())]
        modules = self._imported.get(stage) or _needed_modules(job)
        try:
            worker = idle.pop()
        except IndexError:
            worker = _start(environment)
        try:
            worker.send((script, modules))
            while isinstance(answer := worker.recv(), list):
                self._imported[stage] = [*modules, *answer]
        except (EOFError, OSError):  # It was killed, perhaps for its memory.
            return 1
        idle.append(worker)
        return int(answer)


def _needed_modules(job: Job) -> list[str]:
    modules = ["ensue.jobs", *imports_of(job.stage)]
    if "module" in job.settings:
        modules.append(job.settings["module"])
    if job.stage in ("train", "predict"):
        modules.append(f"{KINDS.package}.{job.kind}")
    return modules


def _start(environment: Mapping[str, str]) -> Connection:
    ours, theirs = Pipe()
    with theirs:
        # Without -P, a user's own random.py would be found before Python's.
        command = [_PYTHON, "-P", "-m", __name__, str(theirs.fileno())]
        process = subprocess.Popen(command, env=environment, pass_fds=[theirs.fileno()])
    atexit.register(process.wait)
    atexit.register(ours.close)
    return ours


def _serve(caller: Connection) -> None:
    status = [1]

    # Registered first, this runs last, and spares the second in which Python takes PyTorch apart.
    @atexit.register
    def leave() -> None:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(status[0])

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):
        while True:
            script, modules = caller.recv()
            _import(modules)
            if not (child := os.fork()):
                break
            caller.send(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        status[0] = _run(script, caller)


def _import(modules: Sequence[str]) -> None:
    gc.disable()
    for name in modules:
        # Some are in no file, and the job will report any that is truly broken.
        with suppress(Exception):
            sys.modules.get(name) or import_module(name)
    # Or each fork would copy all these pages just to look for garbage in them.
    gc.freeze()
    gc.enable()


def _run(script: str, caller: Connection) -> int:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    known = set(sys.modules)
    try:
        runpy.run_path(script, run_name="__main__")
    except SystemExit as stop:
        return int(bool(stop.code))
    except Exception:
        traceback.print_exc()
        return 1
    caller.send([name for name in list(sys.modules) if name not in known])
    return 0


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
