"""How small a difference each test set of a table can detect."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ensue.records.jobs import Job, JobSpec
from ensue.records.stages import TABLE, Version, stage
from ensue.stages.reasons import GROUPS

if TYPE_CHECKING:
    from ensue.studies.plan import Plan


def _for_each_table(plan: "Plan") -> Iterator[JobSpec]:
    from ensue.studies.scores.power import power_jobs

    return power_jobs(plan.audit)


@stage(version=Version(2, GROUPS), inputs=["files", "code"], outputs=TABLE, jobs=_for_each_table)
def power_table(job: Job) -> None:
    """Work out what each test set detects, and how many items or seeds a smaller difference needs."""
    from ensue.reporting.power import write_power

    write_power(job.output, job.settings["layout"])
