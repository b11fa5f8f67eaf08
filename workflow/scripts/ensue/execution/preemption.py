"""Telling which SLURM jobs have ended for good, where Snakemake's plugin would wait for them for ever."""

import subprocess
from collections.abc import Mapping

# The plugin leaves it to SLURM to queue such a job again, which not every cluster does.
INTERRUPTED = ("PREEMPTED", "NODE_FAIL")


class Endings:
    """Remembers the jobs that SLURM interrupted and did not queue again.

    `preempted` has the ids of those among them that had to make way for other jobs.
    """

    def __init__(self) -> None:
        self.preempted: set[str] = set()
        self._given_up: set[str] = set()

    def settled(self, states: Mapping[str, str], name: str) -> dict[str, str]:
        """The `states` of the jobs called `name`. A job that SLURM has given up counts as cancelled."""
        # sacct also says who it was, as in "CANCELLED by 0".
        plain = {job: state.partition(" ")[0] for job, state in states.items()}
        interrupted = {job for job, state in plain.items() if state in INTERRUPTED} - self._given_up
        if interrupted and (queued := queued_jobs(name)) is not None:
            self._given_up |= interrupted - queued
            self.preempted |= {job for job in interrupted - queued if plain[job] == "PREEMPTED"}
        return {job: "CANCELLED" if job in self._given_up else state for job, state in plain.items()}


def queued_jobs(name: str) -> set[str] | None:
    """Return the ids of the jobs called `name` that are still queued, or None if SLURM does not answer."""
    command = ["squeue", "--all", "--noheader", "--format=%A", f"--name={name}"]
    # A site without an accounting database refuses the first form.
    for scope in (["--clusters=all"], []):
        try:
            answer = subprocess.run(
                [*command, *scope], capture_output=True, text=True, timeout=60, check=True
            )
        except (OSError, subprocess.SubprocessError):
            continue
        return set(answer.stdout.split())
    return None
