"""What one invocation of Snakemake asks of the records, and tells the user before its jobs start."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ensue.execution import provenance
from ensue.execution.adoption import Records
from ensue.execution.edits import keep_edits, note_replaced
from ensue.execution.renamed_runs import RenamedRun, renamed_runs
from ensue.execution.schedule import Schedule
from ensue.execution.staleness import Cause, Staleness
from ensue.records.jobs import Job, Jobs

# This many changes are named, and the others are counted.
NAMED_CHANGES = 5


class Invocation:
    """The main process decides which jobs are stale. A cluster job runs without checking again."""

    def __init__(self, jobs: Jobs, is_main_process: bool = True) -> None:
        self._jobs, self._is_main_process = jobs, is_main_process
        self._staleness = Staleness(jobs)
        self._copied_files = {file for job in jobs.of_stage("copy") for file in job.input_files}
        self._settled: dict[Job, bool] = {}
        # The files that a dry run counts as present, because a real run would take them over first.
        self.assumed_files: set[str] = set()

    def take_over_results(self) -> None:
        """Take over what an earlier Ensue made, and the runs of models that were renamed."""
        if count := Records().adopt_all():
            _say(f"Adopted the results of {count:,} jobs that an earlier Ensue ran.")
        runs = renamed_runs(self._jobs)
        for run in runs:
            run.take_over()
        _announce_renamed(runs)

    def assume_taken_over(self) -> None:
        """For a dry run, which writes nothing but should list what a real run would do."""
        runs = renamed_runs(self._jobs)
        records = {record.outputs[0]: record for run in runs for record in run.records()}
        self._staleness = Staleness(self._jobs, Records(assumed=records))
        self.assumed_files = {file for run in runs for file in run.files()}
        _announce_renamed(runs)

    def cause(self, job: Job) -> Cause | None:
        return self._staleness.own_cause(job) if self._is_main_process else None

    def is_unbuilt(self, job: Job) -> bool:
        """Whether a job has left neither a record nor a file."""
        cause = self.cause(job)
        return cause is not None and cause.kind == "unbuilt" and not any(map(self._exists, job.outputs))

    def is_settled(self, job: Job, is_made_elsewhere: Callable[[str], bool]) -> bool:
        """Whether a job and all behind it are current and present, so that nothing can make it run."""
        if job not in self._settled:
            given = (file for file in job.input_files if not self._jobs.making(file))
            self._settled[job] = (
                all(self.is_settled(each, is_made_elsewhere) for each in self._jobs.producers(job))
                and not (job.is_temporary or job.refusal or any(map(is_made_elsewhere, given)))
                and all(map(self._exists, job.outputs))
                and self.cause(job) is None
            )
        return self._settled[job]

    def announce(self, jobs: Iterable[Job]) -> None:
        """Name every corrected stage, and the first few other reasons to do finished work again."""
        causes = Counter(filter(None, map(self.cause, jobs)))
        corrected = sorted((cause for cause in causes if cause.kind == "corrected"), key=str)
        changed = sorted((cause for cause in causes if cause.kind == "changed"), key=str)
        for cause in [*corrected, *changed[:NAMED_CHANGES]]:
            count = f"{causes[cause]:,} jobs run" if causes[cause] > 1 else "1 job runs"
            _say(f"{count} again, as {cause.text}.")
        if others := sum(causes[cause] for cause in changed[NAMED_CHANGES:]):
            _say(f"{others:,} more run again for other changes.")
        if corrected or changed:
            _say("The jobs that follow these run only if their inputs come out different.")

    def schedule(self, jobs: Iterable[Job], wanted: Iterable[str], forced: Iterable[Job]) -> Schedule:
        return Schedule(self._staleness, jobs, wanted, forced, self._exists)

    def due(self, jobs: Iterable[Job], wanted: Iterable[str], forced: Iterable[Job]) -> set[Job]:
        """The jobs that a dry run would list."""
        schedule = self.schedule(jobs, wanted, forced)
        return schedule.due | schedule.undecided

    def prepare(self, job: Job) -> None:
        """Call this before Snakemake deletes the job's outputs, so that the user's edits are kept."""
        for name, kept in keep_edits(job, self._jobs):
            _say(f"{name} is not as Ensue left it. Your version is kept as {kept}.")
        if self._copied_files.intersection(job.outputs):
            note_replaced(job)

    def accept(self, job: Job) -> None:
        provenance.accept(job.resolved())

    def _exists(self, file: str) -> bool:
        return file in self.assumed_files or Path(file).exists()


def _announce_renamed(runs: Sequence[RenamedRun]) -> None:
    for old, new in dict.fromkeys((run.old.parents[1], run.new.parents[1]) for run in runs):
        _say(f"{new} takes over runs from {old}, which were made from the same data and settings.")


def _say(text: str) -> None:
    print(text, file=sys.stderr)
