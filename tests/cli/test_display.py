import logging
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from tqdm import tqdm

from ensue.cli.display import Display, _without_drawing
from ensue.errors import EnsueError
from ensue.execution.terminal import FOLDER
from ensue.jobs import logged

LOG = "train.log"


@pytest.fixture
def start(elsewhere, monkeypatch):
    """A display on which a job has started. A job takes over the standard streams and the logger."""
    monkeypatch.setenv(FOLDER, "")
    for name in ("handlers", "propagate", "level"):
        monkeypatch.setattr(logger := logging.getLogger("ensue"), name, getattr(logger, name))

    def start():
        display = Display()
        send(display, event="workflow_started")
        send(display, event="run_info", stats={"total": 4})
        send(
            display,
            event="job_info",
            jobid=1,
            rule_name="train",
            wildcards={"run": "[b]-0123abcd/x"},
            log=[LOG],
        )
        return display

    return start


def send(display, text="", level=logging.INFO, **fields):
    display.take(logging.makeLogRecord({"msg": text, "levelno": level, **fields}))


def in_job(work):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stderr", sys.stderr)
        try:
            with logged(LOG):
                work()
        except SystemExit:
            pass


def warn():
    for _ in range(2):
        logging.getLogger("ensue").warning("Some texts were [cut].")


def test_a_terminal_shows_the_running_jobs_own_bar(start, monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TTY_INTERACTIVE", "1")
    monkeypatch.setenv("TERM", "xterm")
    display, shown = start(), ""
    send(display, event="progress", done=1, total=4)
    in_job(lambda: list(tqdm(range(3), "Training", disable=None)))
    for _ in range(200):
        if "3/3" in (shown := shown + capsys.readouterr().err):
            break
        time.sleep(0.05)
    display.close()
    assert "1 of 4 jobs done" in shown
    assert "train [b]/x" in shown
    assert "3/3 [00:00<00:00" in shown
    assert list(Path("logs").iterdir()) == []


def bad_input():
    raise EnsueError("Row 3 is empty.\n  Fill it in.")


@pytest.mark.parametrize(
    ("work", "account", "cause"),
    [
        (bad_input, "CalledProcessError: exit status 1", "Row 3 is empty.\n  Fill it in."),
        (lambda: {}["key"], "CalledProcessError: exit status 1", "KeyError: 'key'"),
        (
            warn,
            "CalledProcessError: died with <Signals.SIGKILL: 9>",
            "It was killed, perhaps for want of memory.",
        ),
    ],
)
def test_a_failure_ends_with_its_cause(start, capsys, work, account, cause):
    display = start()
    in_job(work)
    send(display, account, logging.ERROR, event="error")
    send(display, level=logging.ERROR, event="job_error", jobid=1, rule_msg=None)
    send(
        display,
        "WorkflowError:\nAt least one job did not complete successfully.",
        logging.ERROR,
        event="error",
    )
    display.close()
    warnings = "Some texts were [cut].\n" * 2 * (work is warn)
    assert (
        capsys.readouterr().err
        == f"{warnings}The job 'train [b]/x' failed. Its log is {LOG}.\nerror: {cause}\n"
    )


def test_a_job_that_succeeds_at_its_second_attempt_has_not_failed(start, capsys):
    display = start()
    send(display, level=logging.ERROR, event="job_error", jobid=1, rule_msg=None)
    send(display, event="job_info", jobid=1, rule_name="train", wildcards={}, log=[LOG])
    send(display, event="job_finished", job_id=1)
    display.close()
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("bar", "told"),
    [
        ("  0%|     | 0/1 [00:00<?, ?chunk/s]", ""),
        ("Reconstruction complete: |     |  0.00B /  0.00B", ""),
        (" 50%|##   | 10.0B / 20.0B", "50% 10.0B / 20.0B"),
    ],
)
def test_a_pipe_is_told_only_of_a_bar_that_has_moved(bar, told):
    assert _without_drawing(bar) == told


def test_a_pipe_is_told_of_progress_soon_and_again_during_one_long_job(start, monkeypatch, capsys):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr("ensue.cli.display.time", clock)
    monkeypatch.setattr("ensue.cli.display.REFRESH_SECONDS", 1000)
    display, told = start(), []
    for clock.now in [*range(60), *range(60, 86400, 30)]:
        display._refresh()
        if capsys.readouterr().err.endswith("Now: train [b]/x\n"):
            told.append(clock.now)
    display.close()
    assert told[:4] == [2, 12, 22, 32]
    assert len(told) < 100 and told[-1] > 84000
