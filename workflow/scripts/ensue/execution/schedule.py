"""Which jobs of a request must run. A job is skipped if its inputs were made again and came out the same."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable

from ensue.execution.staleness import Staleness
from ensue.records.jobs import TRAININGS, Job


class Schedule:
    """The `due` jobs must run. Whether an `undecided` one must shows when the jobs before it have finished.

    The `wanted` files must exist in the end. A `forced` job runs, and so do all that follow it.
    """

    def __init__(
        self,
        staleness: Staleness,
        jobs: Iterable[Job],
        wanted: Iterable[str],
        forced: Iterable[Job] = (),
        exists: Callable[[str], bool] = os.path.exists,
    ) -> None:
        self._staleness, self._exists = staleness, exists
        self._unfinished = set(jobs)
        self._readers: dict[Job, list[Job]] = defaultdict(list)
        for job in self._unfinished:
            for producer in staleness.jobs.producers(job):
                self._readers[producer].append(job)
        self.due = _reachable(forced, self._readers_of) | set(self._makers_of_absent(wanted))
        self.undecided = set(self._unfinished)
        self._decide()

    def skip(self, job: Job | None) -> bool:
        """Count a job as done if it need not run, and return whether that is so."""
        if job is None or job in self.due or job in self.undecided:
            return False
        self._unfinished.discard(job)
        return True

    def must_wait(self, job: Job | None) -> bool:
        """A deleted model is trained again only once it is certain that some prediction needs it."""
        return job is not None and job in self.undecided and job.stage in TRAININGS

    def finish(self, job: Job) -> None:
        self._unfinished.discard(job)
        if self.undecided & self._unfinished:
            dependents = _reachable(self._readers_of(job), self._readers_of)
            self._staleness.finished(job, dependents)
            # A table is written again in any case, so that its provenance names the files that are there now.
            # That takes seconds, unless a deleted input would have to be made again for it.
            tables = (each for each in dependents if each.tables and each.version)
            self.due.update(each for each in tables if not self._needed_by(each))
            self._decide()

    def _decide(self) -> None:
        stale = filter(self._staleness.own_cause, self.undecided & self._unfinished)
        self.due = _reachable([*self.due & self._unfinished, *stale], self._needed_by)
        affected = _reachable(self.due, lambda job: [*self._readers_of(job), *self._needed_by(job)])
        self.undecided = affected - self.due

    def _readers_of(self, job: Job) -> list[Job]:
        return [reader for reader in self._readers[job] if reader in self._unfinished]

    def _needed_by(self, job: Job) -> list[Job]:
        """The jobs that must run first, because `job` reads a file of theirs that is not there."""
        return self._makers_of_absent(job.input_files)

    def _makers_of_absent(self, files: Iterable[str]) -> list[Job]:
        makers = ((file, self._staleness.jobs.making(file)) for file in files)
        return [job for file, job in makers if job and job in self._unfinished and not self._exists(file)]


def _reachable(start: Iterable[Job], neighbours: Callable[[Job], Iterable[Job]]) -> set[Job]:
    found = set(start)
    pending = list(found)
    while pending:
        new = set(neighbours(pending.pop())) - found
        found |= new
        pending += new
    return found
