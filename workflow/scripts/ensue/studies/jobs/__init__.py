"""Every job that a plan can ask for, with its files and settings. Rules and checks both go by these."""

from collections.abc import Sequence
from functools import cache

from ensue.records.jobs import Jobs
from ensue.studies.jobs import data, models, products
from ensue.studies.plan import Plan


def planned_jobs(plan: Plan, targets: Sequence[str] = ()) -> Jobs:
    """A rating table reads what is built and what `targets` will build, and asks for no more."""
    jobs = Jobs([*data.jobs(plan), *models.jobs(plan), *products.jobs(plan)])
    coming = cache(lambda: {file for job in jobs.behind(targets) for file in job.outputs})
    return Jobs([*jobs, *products.rating_jobs(plan, lambda file: file in coming())])
