"""Which jobs of a request must run. That of a result whose inputs come out the same again need not."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from ensue.execution.staleness import Staleness
from ensue.records.jobs import TRAININGS, Job


class Schedule:
    """`due` jobs must run. The `undecided` may have to, which shows as the jobs before them finish.

    `wanted` files must be there in the end. A `forced` job runs, and so do all that follow it.
    """

    def __init__(
        self, staleness: Staleness, jobs: Iterable[Job], wanted: Iterable[str], forced: Iterable[Job] = ()
    ) -> None:
        self._staleness, self._open = staleness, set(jobs)
        self._readers: dict[Job, list[Job]] = defaultdict(list)
        for job in self._open:
            for producer in staleness.jobs.producers(job):
                self._readers[producer].append(job)
        self.due = _reach(forced, self._readers_of) | set(self._making_absent(wanted))
        self.undecided = set(self._open)
        self._decide()

    def spare(self, job: Job | None) -> bool:
        """Count a job as done if it need not run."""
        if job is None or job in self.due or job in self.undecided:
            return False
        self._open.discard(job)
        return True

    def is_held(self, job: Job | None) -> bool:
        """A deleted model is trained again only once it is certain that some prediction needs it."""
        return job is not None and job in self.undecided and job.stage in TRAININGS

    def finish(self, job: Job) -> None:
        self._open.discard(job)
        if self.undecided & self._open:
            dependents = _reach(self._readers_of(job), self._readers_of)
            self._staleness.finished(job, dependents)
            # They take seconds, and their provenance should name the files that are there now.
            shown = (each for each in dependents if each.tables and each.version)
            self.due.update(each for each in shown if not self._needed_by(each))
            self._decide()

    def _decide(self) -> None:
        stale = filter(self._staleness.own_cause, self.undecided & self._open)
        self.due = _reach([*self.due & self._open, *stale], self._needed_by)
        reached = _reach(self.due, lambda job: [*self._readers_of(job), *self._needed_by(job)])
        self.undecided = reached - self.due

    def _readers_of(self, job: Job) -> list[Job]:
        return [reader for reader in self._readers[job] if reader in self._open]

    def _needed_by(self, job: Job) -> list[Job]:
        return self._making_absent(job.input_files)

    def _making_absent(self, files: Iterable[str]) -> list[Job]:
        made = ((file, self._staleness.jobs.making(file)) for file in files)
        return [job for file, job in made if job and job in self._open and not Path(file).exists()]


def _reach(start: Iterable[Job], neighbours: Callable[[Job], Iterable[Job]]) -> set[Job]:
    found = set(start)
    pending = list(found)
    while pending:
        new = set(neighbours(pending.pop())) - found
        found |= new
        pending += new
    return found
