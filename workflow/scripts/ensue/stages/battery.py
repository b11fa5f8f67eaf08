"""The battery of order tests. The usual stages score its texts, and make its table."""

from functools import partial
from typing import TYPE_CHECKING

from ensue.datasets.battery.settings import COUNTS, TEXTS, file_of
from ensue.records.jobs import Job
from ensue.records.stages import Version, stage

if TYPE_CHECKING:
    from ensue.studies.plan import Plan


def _rules_by_tests(name: str, folder: str, files: list[str], plan: "Plan") -> dict[str, list[str]]:
    """A rule's outputs are fixed, so a battery with other tests needs a rule of its own."""
    rules = {}
    for number, tests in enumerate(plan.battery.lists_of_tests):
        rule = f"{name}_{number}" if number else name
        rules[rule] = [f"{folder}/{file}" for file in (*files, *map(file_of, tests))]
    return rules


@stage(
    version=Version(1),
    inputs=["documents", "trained_on", "code"],
    outputs=partial(_rules_by_tests, "damage_documents", "results/datasets/{dataset}", [TEXTS, COUNTS]),
    node="compute",
    resources={"mem_mb": 4000, "runtime": 60},
)
def damage_documents(job: Job) -> None:
    """Take an excerpt of each document, and make a damaged copy of it for each test."""
    from ensue.datasets.battery.building import write_battery
    from ensue.records.documents import read_documents
    from ensue.records.items import read_items

    documents, trained_on = read_documents(job.path("documents")), read_items(*job.paths("trained_on"))
    write_battery(documents, trained_on, job.settings["settings"], job.output.parent)


@stage(
    version=Version(1),
    inputs=["scores", "battery"],
    outputs=partial(_rules_by_tests, "compare_copies", "results/runs/{run}/battery/{dataset}", [COUNTS]),
)
def compare_copies(job: Job) -> None:
    """Set a run's score for each document against its score for each damaged copy."""
    from ensue.datasets.battery.comparing import compare_copies

    compare_copies(
        job.path("scores"), job.paths("battery")[0].parent, job.settings["tests"], job.output.parent
    )
