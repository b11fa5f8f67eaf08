"""The job of each table's `TABLE-power.csv`. It needs the predictions alone, and none of the audit's cues."""

from collections.abc import Iterator

from ensue.metrics.metric import METRICS
from ensue.records.jobs import JobSpec
from ensue.records.specs import PowerTable
from ensue.studies.scores.audit import POWER, Audit


def power_jobs(audit: Audit) -> Iterator[JobSpec]:
    for name, runs in audit.of_runs.items():
        title = runs.get("headings", {}).get(runs["title"], runs["title"])
        spec: PowerTable = {
            "title": f"{title}: what a test can detect",
            "audit": runs,
            "settings": audit.power,
        }
        inputs = {"files": audit.prediction_inputs(name), "code": METRICS.own_files(runs["metric"])}
        yield JobSpec({"product": name + POWER}, inputs, {"layout": spec})
