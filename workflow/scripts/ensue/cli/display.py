"""What `ensue run` shows in place of Snakemake's output. It is fed the events of a logger plugin."""

import logging
import os
import re
import shutil
import threading
import time
from datetime import timedelta
from typing import Any

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from ensue.cli.printed_tables import print_table
from ensue.cli.running_job import RunningJob
from ensue.execution import terminal

SHOWN_JOBS, SHOWN_FAILURES = 4, 3
REFRESH_SECONDS = 0.3
# Without a terminal, the first line of progress comes soon. The wait then grows with the time gone by,
# within these bounds, so that the log of a long call stays short.
FIRST_LINE_SECONDS, SHORTEST_WAIT, LONGEST_WAIT = 2, 10, 1800
_AT_ZERO = re.compile(r"(?<![\d.,])0(\.0+)?(%|B +/)")
# Snakemake's messages about a failed job are hidden, since the job's own error is shown instead.
_AROUND_A_FAILURE = re.compile(
    "(WorkflowError:\n)?At least one job|Exiting because a job|Shutting down|Will exit after|Job failed,"
)


class Display:
    def __init__(self) -> None:
        # This folder is under the logs, so that a cluster's nodes can reach it too.
        os.environ[terminal.FOLDER] = self._folder = f"logs/.terminals-{os.getpid()}"
        self._console = Console(stderr=True, highlight=False, markup=False, emoji=False)
        self._live = Live(console=self._console, auto_refresh=False, transient=True, redirect_stdout=False)
        self._lock, self._is_closed = threading.Lock(), threading.Event()
        self._running: dict[int, RunningJob] = {}
        self._failures: dict[int, str] = {}
        self._said: dict[str, RunningJob] = {}
        self._tables: list[str] = []
        self._held: list[str] = []
        self._errors: list[str] = []
        self._has_started, self._log = False, ""
        self._done = self._total = 0
        self._start = time.monotonic()
        self._next_line: float = FIRST_LINE_SECONDS

    def take(self, record: logging.LogRecord) -> None:
        fields, text = vars(record), record.getMessage()
        with self._lock:
            self._tables = fields.get("ensue_tables", self._tables)
            if not self._take_event(fields.get("event"), fields):
                self._take_message(text, record.levelno)

    def close(self) -> None:
        with self._lock:
            self._is_closed.set()
            self._live.stop()
            shutil.rmtree(self._folder, ignore_errors=True)
        # A call that runs no workflow, such as --unlock, prints nothing but these held-back messages.
        for text in [] if self._has_started else self._held:
            self._say(text)
        if not self._failures and not self._errors:
            for stem in self._tables:
                print_table(stem)
            return
        if self._log:
            self._say(f"Snakemake's full output is in {self._log}.")
        failures = list(self._failures.values())
        if others := failures[SHOWN_FAILURES:]:
            self._say(f"{len(others):,} more jobs failed than are shown here.")
        for text in [*self._errors, *failures[:SHOWN_FAILURES]]:
            self._say(text)

    def _take_event(self, event: str | None, fields: dict[str, Any]) -> bool:
        match event:
            case "workflow_started":
                self._has_started = True
            case "run_info" if not self._total:
                self._total = fields["stats"]["total"]
                threading.Thread(target=self._keep_fresh, daemon=True).start()
            case "progress":
                self._done, self._total = fields["done"], fields["total"]
            case "job_info":
                job = RunningJob(fields["rule_name"], fields["wildcards"], fields["log"])
                self._running[fields["jobid"]] = job
                if message := fields.get("rule_msg"):
                    self._say(message)
            case "job_finished":
                self._failures.pop(fields["job_id"], None)
                self._end(fields["job_id"])
            case "job_error":
                self._end(fields["jobid"], has_failed=True, message=fields["rule_msg"] or "")
            case "group_error":
                pass
            case _:
                return False
        return True

    def _take_message(self, text: str, level: int) -> None:
        if _AROUND_A_FAILURE.match(text) and self._failures:
            return
        if level >= logging.ERROR:
            self._errors.append(text)
        elif level >= logging.WARNING or text.startswith(("Nothing to be done", "Terminating", "Cancelling")):
            self._say(text)
        elif text.startswith("Complete log"):
            self._log = os.path.relpath(text.partition(": ")[2])
        elif not (self._has_started or text.startswith("Assuming")):
            self._held.append(text)

    def _end(self, number: int, has_failed: bool = False, message: str = "") -> None:
        if job := self._running.pop(number, None):
            self._pass_on(job)
            job.end()
            if has_failed:
                # Snakemake logs its own account of a job's failure just before the job's error.
                account = self._errors.pop() if self._errors else ""
                self._failures[number] = job.failure(message or _ending(account))

    def _keep_fresh(self) -> None:
        while not self._is_closed.wait(REFRESH_SECONDS):
            with self._lock:
                if not self._is_closed.is_set():
                    self._refresh()

    def _refresh(self) -> None:
        for job in self._running.values():
            self._pass_on(job)
        seconds = time.monotonic() - self._start
        count = f"{self._done:,} of {self._total:,} jobs done in {timedelta(seconds=int(seconds))}"
        if self._failures:
            count += f", {len(self._failures):,} failed"
        jobs = sorted(self._running.values(), key=lambda job: not job.bar)
        if self._console.is_interactive:
            self._live.start()
            self._live.update(self._picture(count, jobs), refresh=True)
        elif seconds >= self._next_line:
            self._next_line = seconds + min(max(SHORTEST_WAIT, seconds / 4), LONGEST_WAIT)
            self._say(
                " ".join(
                    [
                        f"{count}.",
                        *(f"Now: {job.name} {_without_drawing(job.bar)}".strip() for job in jobs[:1]),
                    ]
                )
            )

    def _picture(self, count: str, jobs: list[RunningJob]) -> Group:
        whole, rows = Table.grid(padding=(0, 1)), Table.grid(padding=(0, 2))
        whole.add_row(ProgressBar(self._total, self._done, width=24), count)
        # On a narrow terminal the name gives way, as the time left stands at the bar's end.
        for job in jobs[:SHOWN_JOBS]:
            name, bar = Text(f"  {job.name}", "dim"), Text.from_ansi(job.bar, no_wrap=True)
            name.truncate(max(12, self._console.width - bar.cell_len - 2), overflow="ellipsis")
            rows.add_row(Text.assemble(name, "  ", bar, no_wrap=True))
        if others := jobs[SHOWN_JOBS:]:
            rows.add_row(Text(f"  and {len(others):,} more", "dim"))
        return Group(whole, rows)

    def _pass_on(self, job: RunningJob) -> None:
        for line in job.new_messages():
            text = Text.from_ansi(line).plain
            # What will be missing was said at the start, and the table says it again.
            is_known = (
                re.match(r"\S+ has missing \w+\. ", text) or self._said.setdefault(text, job) is not job
            )
            if text.strip() and not is_known:
                self._say(text)

    def _say(self, text: str) -> None:
        self._console.print(text, soft_wrap=True)


def _without_drawing(bar: str) -> str:
    """A bar's own blocks only clutter a log, and so does a bar that has not moved yet."""
    if _AT_ZERO.search(bar):
        return ""
    return " ".join(re.sub(r"\|[^|]*\|", "", bar).split())


def _ending(account: str) -> str:
    if signal := re.search(r"SIG[A-Z]+|(?<=exit status )137", account):
        is_killed = signal[0] in ("SIGKILL", "137")
        return "It was killed, perhaps for want of memory." if is_killed else f"It was ended by {signal[0]}."
    return "" if "CalledProcessError" in account else account
