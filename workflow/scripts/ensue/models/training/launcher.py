"""Running a function in one process for each device, through `accelerate launch`.

Each of those processes runs this module as its program.
"""

import logging
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from threading import Thread

from ensue.errors import EnsueError

logger = logging.getLogger(__name__)

# `--multi_gpu` starts processes on a CPU too. The rest overrule a user's own `accelerate config`.
OPTIONS = [
    *("--multi_gpu", "--gpu_ids=all", "--num_machines=1", "--main_process_port=0"),
    *("--mixed_precision=no", "--dynamo_backend=no"),
]


def launch(processes: int, function: Callable[..., None], *arguments: object) -> None:
    """What the processes print goes to this one's log, and their first error is raised here."""
    if processes <= 1:
        return function(*arguments)
    # Not `notebook_launcher`, which forks, and so fails once the job has tried its GPU.
    command = [sys.executable, "-m", "accelerate.commands.launch", *OPTIONS, f"--num_processes={processes}"]
    command += ["--module", __name__, pickle.dumps((function, arguments)).hex()]
    errors, pipe = [], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True) as launcher:
        for line in map(str.rstrip, launcher.stdout or ()):
            level, _, message = line.partition(": ")
            logger.log(logging.WARNING if level == "WARNING" else logging.INFO, "%s", line)
            errors += [message] if level == "ERROR" else []
    if launcher.returncode:
        raise EnsueError(errors[0] if errors else f"One of {processes} processes failed. The log says why.")


def _end_with_job() -> None:
    """Exit when standard input closes. That happens however the job dies, so no process is left on a GPU."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    Thread(target=_end_with_job, daemon=True).start()
    logging.basicConfig(format="%(levelname)s: %(message)s")
    logging.getLogger("ensue").setLevel(logging.INFO if os.environ["RANK"] == "0" else logging.ERROR)
    work, given = pickle.loads(bytes.fromhex(sys.argv[1]))
    try:
        work(*given)
    except EnsueError as error:
        sys.exit(f"ERROR: {error}")
