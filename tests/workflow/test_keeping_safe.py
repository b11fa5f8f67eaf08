"""Under Snakemake itself, an edited table is kept, and no job outlives the process that started it."""

import os
import re
import shutil
import subprocess
import sys
import threading

import psutil
import pytest

from chat_server import completion, serving
from toys import ROOT

pytestmark = pytest.mark.slow

TABLE = "results/mine/table.csv"


def configure(project, model, **settings):
    shutil.copy(ROOT / "resources/demo/stories/en/test.csv", project / "test.csv")
    project.configure(stories={"mine": {"language": "en", "test": "test.csv", "models": [model]}}, **settings)


def test_a_forced_run_keeps_an_edited_table(project):
    configure(project, "ngram")
    project.run(TABLE)
    table = project / "results/mine/table.tex"
    made = table.read_text()
    table.write_text("By hand.")
    output = project.run(TABLE, "--forcerun", "score_table")
    [kept] = re.findall(r"is kept as (\S+)\.", output)
    assert ((project / kept).read_text(), table.read_text()) == ("By hand.", made)


@pytest.mark.parametrize("no_fork", ["", "1"])
def test_a_job_that_sends_requests_ends_when_snakemake_is_killed(project, no_fork):
    asked, over = threading.Event(), threading.Event()

    def never_answering(request):
        asked.set()
        over.wait()
        return completion("A")

    with serving(never_answering) as server:
        served = {"kind": "prompt", "endpoint": server.address, "model": "toy"}
        configure(project, "served", models={"served": served})
        command = [sys.executable, "-m", "snakemake", "--cores", "1", TABLE]
        environment = project.environment(ENSUE_NO_FORK=no_fork)
        snakemake = subprocess.Popen(command, cwd=project.folder, env=environment)
        try:
            while not asked.wait(0.1):
                assert snakemake.poll() is None
            started = psutil.Process(snakemake.pid).children(recursive=True)
            snakemake.kill()
            assert started and not still_running(started)
        finally:
            snakemake.kill()
            snakemake.wait()
            over.set()


def still_running(processes):
    """Where nothing collects an orphan that has ended, it stays as a zombie."""
    for _ in range(300):
        _, processes = psutil.wait_procs(processes, timeout=0.1)
        processes = [each for each in processes if each.status() != psutil.STATUS_ZOMBIE]
        if not processes:
            break
    return processes


def test_a_submitted_job_follows_its_own_snakemake(tmp_path):
    """It inherits the variable of the one that submitted it, whose lock is free here."""
    (tmp_path / "released").touch()
    code = "from ensue.execution.lifeline import *; import time; {}follow_lifeline(); time.sleep({})"
    environment = {**os.environ, "ENSUE_LIFELINE": str(tmp_path / "released")}
    for arguments, status in ((("", 60), 1), (("hold_lifeline(); ", 0.2), 0)):
        command = [sys.executable, "-c", code.format(*arguments)]
        assert subprocess.run(command, env=environment).returncode == status
