"""Starting a job as a fork of a process that has its libraries loaded.

Importing transformers takes longer than most jobs of a small study. So a worker imports what the stage names,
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

# rules/package.smk has quoted this path for the shell, if it has a space.
_PYTHON = sys.executable if Path(sys.executable).exists() else shlex.split(sys.executable)[0]
# Snakemake sets these for a job of one thread. A worker needs them, as thread pools do not survive a fork.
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
        stage = job.stage_with_kind
        environment = {**os.environ, **_ONE_THREAD, **variables}
        idle = self._idle[frozenset(environment.items())]
        modules = self._imported.get(stage) or _needed_modules(job)
        try:
            worker = idle.pop()
        except IndexError:
            worker = _start(environment)
        try:
            worker.send((script, modules))
            answer = worker.recv()
            # A job that succeeds first sends the modules that it went on to import. Its exit status follows.
            if isinstance(answer, list):
                self._imported[stage] = [*modules, *answer]
                answer = worker.recv()
        except (EOFError, OSError):  # It was killed, perhaps for its memory.
            return 1
        idle.append(worker)
        return int(answer)


def _needed_modules(job: Job) -> list[str]:
    modules = ["ensue.jobs", *imports_of(job.stage)]
    if "module" in job.settings:
        modules.append(job.settings["module"])
    modules += [module for step in job.context.earlier_steps for module in imports_of(step.stage)]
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
    """Fork for each script that the caller sends. The fork leaves the loop, runs the script and ends."""
    status = 1

    # Python needs a second to take PyTorch apart at its exit. This handler runs last, and skips that.
    @atexit.register
    def leave() -> None:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(status)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):
        while True:
            script, modules = caller.recv()
            _import(modules)
            child = os.fork()
            if child == 0:
                break
            caller.send(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        status = _run(script, caller)


def _import(modules: Sequence[str]) -> None:
    gc.disable()
    for name in modules:
        # Some modules cannot be imported by their name. If one is really broken, the job will say so.
        with suppress(Exception):
            if name not in sys.modules:
                import_module(name)
    # Without this, each fork would copy the modules' memory as it looks for garbage in them.
    gc.freeze()
    gc.enable()


def _run(script: str, caller: Connection) -> int:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    known = set(sys.modules)
    try:
        runpy.run_path(script, run_name="__main__")
    except SystemExit as stop:
        return 1 if stop.code else 0
    except Exception:
        traceback.print_exc()
        return 1
    caller.send([name for name in list(sys.modules) if name not in known])
    return 0


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
