"""What one call of Snakemake asks of the records, and tells the user before its jobs start."""

import sys
from collections import Counter
from collections.abc import Iterable

from ensue.execution import provenance
from ensue.execution.adoption import Records
from ensue.execution.edits import keep_edits, note_replaced
from ensue.execution.schedule import Schedule
from ensue.execution.staleness import Cause, Staleness
from ensue.records.jobs import Job, Jobs

TOLD_CHANGES = 5


class Invocation:
    """The main process decides which jobs are stale. A cluster job runs without checking again."""

    def __init__(self, jobs: Jobs, is_main_process: bool = True) -> None:
        self._staleness, self._is_main_process = Staleness(jobs), is_main_process
        self._originals = {file for job in jobs.of_stage("copy") for file in job.input_files}

    def adopt(self) -> None:
        if count := Records().adopt_all():
            print(f"Adopted the results of {count:,} jobs that an earlier Ensue ran.", file=sys.stderr)

    def cause(self, job: Job) -> Cause | None:
        return self._staleness.own_cause(job) if self._is_main_process else None

    def announce(self, jobs: Iterable[Job]) -> None:
        """Name every corrected stage, and the first few other reasons to do finished work again."""
        causes = Counter(filter(None, map(self.cause, jobs)))
        corrected, changed = (
            sorted((each for each in causes if each.kind == kind), key=str)
            for kind in ("corrected", "changed")
        )
        for cause in [*corrected, *changed[:TOLD_CHANGES]]:
            count = f"{causes[cause]:,} jobs run" if causes[cause] > 1 else "1 job runs"
            print(f"{count} again, as {cause.text}.", file=sys.stderr)
        if others := sum(causes[cause] for cause in changed[TOLD_CHANGES:]):
            print(f"{others:,} more run again for other changes.", file=sys.stderr)
        if corrected or changed:
            print("The jobs that follow these run only if their inputs come out different.", file=sys.stderr)

    def schedule(self, jobs: Iterable[Job], wanted: Iterable[str], forced: Iterable[Job]) -> Schedule:
        return Schedule(self._staleness, jobs, wanted, forced)

    def due(self, jobs: Iterable[Job], wanted: Iterable[str], forced: Iterable[Job]) -> set[Job]:
        """Those that a dry run would list."""
        schedule = self.schedule(jobs, wanted, forced)
        return schedule.due | schedule.undecided

    def prepare(self, job: Job) -> None:
        """Snakemake is about to delete the job's outputs."""
        for name, kept in keep_edits(job):
            print(f"{name} is not as Ensue left it. Your version is kept as {kept}.", file=sys.stderr)
        if self._originals.intersection(job.outputs):
            note_replaced(job)

    def accept(self, job: Job) -> None:
        provenance.accept(job.resolved())
