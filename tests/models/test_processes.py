import os
import subprocess
import sys

import psutil

from toys import ROOT

JOB = """
import logging, os, time
from ensue.models.training.launcher import launch
logging.basicConfig(level="INFO", format="%(message)s")
launch(2, exec, "import os, time; os.write(1, b'started %d\\\\n' % os.getpid()); time.sleep(600)", {})
"""


def test_the_processes_end_when_their_job_is_killed():
    environment = os.environ | {"PYTHONPATH": str(ROOT / "workflow/scripts")}
    with psutil.Popen([sys.executable, "-c", JOB], stderr=subprocess.PIPE, text=True, env=environment) as job:
        started = (int(line.split()[1]) for line in job.stderr if line.startswith("started"))
        workers = [psutil.Process(next(started)) for _ in range(2)]
        family = job.children(recursive=True)
        job.kill()
    _, alive = psutil.wait_procs(workers, timeout=60)
    for process in filter(psutil.Process.is_running, family):
        process.kill()
    assert not alive
