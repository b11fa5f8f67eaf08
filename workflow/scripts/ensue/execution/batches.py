"""Doing several planned jobs as the steps of one job of Snakemake's.

Most jobs of a large study take less time than scheduling them, starting them and loading their model. Each
step still has its own files and its own record, so what is stored does not depend on the batches. Only jobs
that were never built are joined, since those are certain to run.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from ensue.records.jobs import Job, Jobs

LARGEST_BATCH = 32
# Batches are kept small enough that each core gets this many of every stage.
BATCHES_PER_CORE = 2


class Batches:
    """A batch is known by its last job, and Snakemake sees only that one.

    `needed` are the jobs behind the call's targets, each after those that it reads from. `cores` is None if
    jobs must not be joined to their like, as a failure would then hold up others that could go on.
    """

    def __init__(
        self, jobs: Jobs, needed: Sequence[Job], is_unbuilt: Callable[[Job], bool], cores: int | None
    ) -> None:
        self._earlier: dict[Job, list[Job]] = {}
        self._last: dict[Job, Job] = {}
        self._readers: dict[Job, list[Job]] = {job: [] for job in needed}
        for job in needed:
            for producer in jobs.producers(job):
                self._readers[producer].append(job)
        unbuilt = [job for job in needed if not job.refusal and is_unbuilt(job)]
        absorbed = self._absorbed_among(set(unbuilt))
        if cores:
            alike = [job for job in unbuilt if job.batch and job not in absorbed]
            for *earlier, last in self._batches_of(alike, cores):
                self._earlier[last] = earlier
                self._last |= dict.fromkeys(earlier, last)
        for job in filter(absorbed.__contains__, unbuilt):
            lasts = list(dict.fromkeys(map(self.last_of, self._readers[job])))
            self._last[job] = lasts[0]
            for last in lasts:
                self._earlier.setdefault(last, []).insert(0, job)

    def last_of(self, job: Job) -> Job:
        """The job that Snakemake runs to have `job` done. That is `job` itself, unless it is in a batch."""
        return self._last.get(job, job)

    def earlier_steps(self, job: Job) -> list[Job]:
        return self._earlier.get(job, [])

    def steps(self, job: Job) -> list[Job]:
        return [*self.earlier_steps(job), job]

    def input_files(self, job: Job) -> list[str]:
        """What the steps read, and none of them makes."""
        steps = self.steps(job)
        made = {file for step in steps for file in step.outputs}
        return list(dict.fromkeys(file for step in steps for file in step.input_files if file not in made))

    def _absorbed_among(self, unbuilt: set[Job]) -> set[Job]:
        """The jobs that need none of their own, as whichever of their readers starts first does them."""
        return {
            job
            for job in unbuilt
            if job.is_trivial and self._readers[job] and unbuilt.issuperset(self._readers[job])
        }

    def _batches_of(self, jobs: Sequence[Job], cores: int) -> Iterator[list[Job]]:
        heights = self._heights()
        alike = defaultdict(list)
        for job in jobs:
            alike[job.stage, job.batch, heights[job]].append(job)
        in_stage = Counter(job.stage for job in jobs)
        for (stage, _, _), members in alike.items():
            at_once = max(1, cores // members[0].resources.get("threads", 1))
            size = min(LARGEST_BATCH, math.ceil(in_stage[stage] / (BATCHES_PER_CORE * at_once)))
            for start in range(0, len(members), size):
                yield members[start : start + size]

    def _heights(self) -> dict[Job, int]:
        """The longest way from each job to a target.

        A job is higher than all its readers. So batches whose jobs have one height never wait for each other.
        """
        heights: dict[Job, int] = {}
        for job, readers in reversed(self._readers.items()):
            heights[job] = 1 + max((heights[reader] for reader in readers), default=0)
        return heights
