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
import threading
import traceback
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, Pipe
from multiprocessing.reduction import recv_handle, send_handle
from pathlib import Path
from typing import NamedTuple

from ensue.execution.environment import libraries, loaded_source
from ensue.execution.imports import imports_of
from ensue.models.scorers import KINDS
from ensue.records.jobs import Job

# rules/package.smk has quoted this path for the shell, if it has a space.
_PYTHON = sys.executable if Path(sys.executable).exists() else shlex.split(sys.executable)[0]
# Snakemake sets these for a job of one thread. A worker needs them, as thread pools do not survive a fork.
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "GOTO", "OPENBLAS", "MKL", "NUMEXPR")}
# transformers imports these only when a model is loaded, which each stage's first job would then wait for.
_FOR_PRETRAINED = (
    "ensue.models.encoders.pretrained",
    "transformers.modeling_layers",
    "transformers.modeling_utils",
    "transformers.models.auto.modeling_auto",
    "transformers.models.auto.tokenization_auto",
)
_GPU_DRIVERS = ("/dev/nvidiactl", "/dev/dxg", "/dev/kfd")


def can_fork() -> bool:
    """Neither macOS's libraries nor a GPU's driver survive a fork."""
    has_gpu = any(Path(driver).exists() for driver in _GPU_DRIVERS)
    return sys.platform == "linux" and not has_gpu and not os.getenv("ENSUE_NO_FORK")


class Worker(NamedTuple):
    process: subprocess.Popen[bytes]
    connection: Connection


class Workers:
    """`run` may be called from several threads. They share a worker, which imports each library once."""

    def __init__(self) -> None:
        self._imported: dict[str, list[str]] = {}
        self._started: dict[frozenset[tuple[str, str]], Worker] = {}
        self._lock = threading.Lock()

    def run(self, script: str, job: Job, variables: Mapping[str, str]) -> int:
        """Return the script's exit status."""
        stage = job.stage_with_kind
        modules = [*_needed_modules(job), *self._imported.get(stage, [])]
        ours, theirs = Pipe()
        try:
            with theirs, self._lock:
                worker = self._worker_for({**os.environ, **_ONE_THREAD, **variables})
                worker.connection.send((script, modules))
                send_handle(worker.connection, theirs.fileno(), worker.process.pid)
            answer = ours.recv()
            # A job that succeeds first sends the modules that it went on to import. Its exit status follows.
            if isinstance(answer, list):
                self._imported[stage] = [*self._imported.get(stage, []), *answer]
                answer = ours.recv()
        except (EOFError, OSError):  # The worker was killed, perhaps for its memory.
            return 1
        finally:
            ours.close()
        return int(answer)

    def _worker_for(self, environment: Mapping[str, str]) -> Worker:
        key = frozenset(environment.items())
        if key not in self._started or self._started[key].process.poll() is not None:
            self._started[key] = _start(environment)
        return self._started[key]


def _needed_modules(job: Job) -> list[str]:
    modules = ["ensue.jobs", *imports_of(job.stage)]
    if "module" in job.settings:
        modules.append(job.settings["module"])
    modules += [module for step in job.context.earlier_steps for module in imports_of(step.stage)]
    if job.inputs.get("checkpoint") or job.inputs.get("checkpoints"):
        modules += _FOR_PRETRAINED
    if job.stage in ("train", "predict"):
        modules.append(f"{KINDS.package}.{job.kind}")
    return modules


def _start(environment: Mapping[str, str]) -> Worker:
    ours, theirs = Pipe()
    with theirs:
        # Without -P, a user's own random.py would be found before Python's.
        command = [_PYTHON, "-P", "-m", __name__, str(theirs.fileno())]
        process = subprocess.Popen(command, env=environment, pass_fds=[theirs.fileno()])
    atexit.register(process.wait)
    atexit.register(ours.close)
    return Worker(process, ours)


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
    forks: list[int] = []
    with suppress(EOFError, ConnectionError):
        while True:
            script, modules = caller.recv()
            answers = Connection(recv_handle(caller))
            _import(modules)
            fork = os.fork()
            if fork == 0:
                caller.close()
                _fork_and_report(answers)
                status = _run(script, answers)
                return
            answers.close()
            forks = [each for each in [*forks, fork] if os.waitpid(each, os.WNOHANG) == (0, 0)]
    for fork in forks:
        with suppress(ChildProcessError):
            os.waitpid(fork, 0)


def _fork_and_report(answers: Connection) -> None:
    """Return in a new process. This one stays to tell how that ends, as a killed job cannot tell it."""
    job = os.fork()
    if job == 0:
        return
    status = os.waitstatus_to_exitcode(os.waitpid(job, 0)[1])
    with suppress(ConnectionError):
        answers.send(status)
    os._exit(0)


def _import(modules: Sequence[str]) -> None:
    gc.disable()
    for name in modules:
        # Some modules cannot be imported by their name. If one is really broken, the job will say so.
        with suppress(Exception):
            if name not in sys.modules:
                import_module(name)
    # Each job's record names these. They take a while to find, and the forks inherit what is found.
    libraries()
    loaded_source()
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
