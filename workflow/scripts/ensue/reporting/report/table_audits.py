"""What the page says under a table of scores: how much of them rests on cues, and which differences count."""

from collections.abc import Mapping, Sequence
from typing import Any

from ensue.audit import findings
from ensue.audit.datasets import audit_dataset
from ensue.audit.reliance import reliance_of_all, reliance_of_one
from ensue.audit.run_comparisons import BALANCED, audit_runs
from ensue.audit.store import Audit, PairedTest, RunFindings
from ensue.metrics.metric import Metric, metric_named
from ensue.records.cells import Estimate
from ensue.records.cues import NEUTRAL
from ensue.records.specs import AuditedRun, RunAudit
from ensue.reporting.headings import printed_audit, printed_findings
from ensue.reporting.report.explanations import CUE, paired_test_in_words, reversed_test, run_name
from ensue.reporting.report.pictures import Audited
from ensue.reporting.run_audits import (
    CUE_NOTE,
    SUBSET_NOTES,
    TEST_NOTES,
    neutral_notes,
    one_seed_runs,
    paired_tests_grid,
    seed_notes,
)
from ensue.tasks import GRADED

# A table with more test sets gets one sentence for them all.
TOLD_AT_MOST = 4
INTERVAL_NOTE = "The intervals are not corrected, so one may leave out 0 where the test says no."


def describe_runs(spec: RunAudit) -> dict[str, Any]:
    """`spec` holds only runs whose files are there. Rated texts have no right answer, and so no cues."""
    audit, metric = printed_findings(audit_runs(spec), spec), metric_named(spec["metric"])
    spec = printed_audit(spec)
    tests, alone = audit["comparisons"], one_seed_runs(spec["runs"])
    notes = [*TEST_NOTES, *seed_notes(spec["runs"]), INTERVAL_NOTE]
    cues = None if spec["task"] == GRADED.name else Cues(spec, audit, metric)

    def in_words(test: PairedTest) -> str:
        return paired_test_in_words(test, metric, len(tests), spec["settings"]["alpha"], alone)

    return {
        "cues": cues.described() if cues else None,
        "audited": cues.by_cell() if cues else {},
        "tested": _tested(tests, metric),
        "tests": paired_tests_grid("", tests, [*notes, CUE_NOTE] if cues else notes),
        "pairs": [
            [test["first"], run_name(test["second"]), in_words(test), in_words(reversed_test(test))]
            for test in tests
        ],
    }


class Cues:
    """A table's scores against the cues of its test sets. The baselines are those of each dataset's audit."""

    def __init__(self, spec: RunAudit, audit: RunFindings, metric: Metric) -> None:
        self._spec, self._audit, self._metric, self._scores = spec, audit, metric, audit["scores"]
        self._datasets: dict[str, Audit] = {
            folder: audit_dataset(each, spec["settings"]) for folder, each in spec["datasets"].items()
        }
        self._runs = [run for run in spec["runs"] if not run["is_baseline"]]
        # A lead over the context-free baseline gives that baseline's score in the table's own metric.
        self._context_free = {
            test["first"]: self._scores[test["first"]]["all"]["value"] - test["value"]
            for test in audit["comparisons"]
            if test["second"].startswith(CUE)
        }

    def by_cell(self) -> dict[tuple[str, str], Audited]:
        return {
            (run["row"], run["column"]): Audited(
                self._scores[run["label"]][NEUTRAL], self._context_free.get(run["label"])
            )
            for run in self._runs
        }

    def described(self) -> dict[str, Any]:
        by_dataset: dict[str, list[AuditedRun]] = {}
        for run in self._runs:
            by_dataset.setdefault(run["dataset"], []).append(run)
        overall = self._reliance(self._runs)
        if len(by_dataset) > TOLD_AT_MOST:
            paragraphs = {f"On the {len(by_dataset):,} test sets": overall}
        else:
            paragraphs = {
                f"On the test set {self._spec['datasets'][folder]['name']}": self._paragraph(folder, own)
                for folder, own in by_dataset.items()
            }
        sizes = [self._scores[run["label"]][NEUTRAL]["n"] for run in self._runs]
        return {
            "gist": overall if max(sizes, default=0) >= findings.FEWEST_FOR_AN_INTERVAL else "",
            "paragraphs": paragraphs,
            "each": {
                run["label"]: reliance_of_one(self._scores[run["label"]], self._chance([run]), self._metric)
                for run in self._runs
            },
            "subsets": self._subsets(),
            "subset_notes": SUBSET_NOTES,
            "notes": neutral_notes(self._spec, self._audit),
        }

    def _reliance(self, runs: Sequence[AuditedRun]) -> str:
        scores = [self._scores[run["label"]] for run in runs]
        return reliance_of_all(scores, self._chance(runs), self._metric)

    def _chance(self, runs: Sequence[AuditedRun]) -> float | None:
        """Test sets that differ in their chance have none in common."""
        if self._metric.chance != "dataset":
            return self._metric.chance
        chances = {round(self._datasets[run["dataset"]]["chance"], 1) for run in runs}
        return chances.pop() if len(chances) == 1 else None

    def _paragraph(self, folder: str, runs: Sequence[AuditedRun]) -> str:
        audit, metric = self._datasets[folder], self._metric
        labels = [run["label"] for run in runs]
        best = max(labels, key=lambda label: metric.merit(self._scores[label]["all"]["value"]))
        sentences = [self._baseline(audit, best), self._reliance(runs)]
        if text := findings.reliance(self._scores[best], audit, metric):
            sentences.append(f"The best, {best}, {text}" if len(labels) > 1 else f"{best} {text}")
        return " ".join(filter(None, sentences))

    def _baseline(self, audit: Audit, label: str) -> str:
        """Where its score is not the audit's, because of the metric or the items, this says why."""
        if label not in self._context_free:
            return ""
        cue, metric, size = findings.best_baseline(audit), self._metric, self._scores[label]["all"]["n"]
        text = f"The best baseline that never sees the context uses {findings.cue_in_words(cue)}. "
        text += f"Its {metric.label} is {metric.printed(self._context_free[label])}"
        if findings.ties_matter(audit["cues"][cue]):
            text += ", with a guess at each tie"
        accuracy, whole = audit["cues"][cue]["guessing_ties"][0], audit["sizes"][audit["judged_on"]]
        if size != whole:
            text += f" on these {size:,} items"
            return f"{text}. The audit gives its accuracy on all {whole:,}, which is {accuracy:.1f}."
        if metric.name != "accuracy":
            return f"{text}. The audit gives its accuracy, {accuracy:.1f}."
        return f"{text}."

    def _subsets(self) -> dict[str, Any]:
        found = (cue for audit in self._datasets.values() for cue in findings.cues_with(audit, "found"))
        sides = (f"{cue} {side}" for cue in dict.fromkeys(["length", *found]) for side in ("holds", "fails"))
        columns = ["all", NEUTRAL, BALANCED, *sides]
        rows = [
            (label, [_shown(score.get(name), self._metric) for name in columns])
            for label, score in self._scores.items()
        ]
        return {"corner": "row / column", "columns": columns, "rows": rows}


def _tested(tests: Sequence[PairedTest], metric: Metric) -> str:
    against_cues = [test for test in tests if test["second"].startswith(CUE)]
    others = [test for test in tests if not test["second"].startswith(CUE)]
    sentences = []
    if against_cues:
        ahead = sum(test["significant"] and metric.merit(test["value"]) > 0 for test in against_cues)
        sentences.append(
            f"Scores that significantly beat the best context-free baseline: {ahead} of {len(against_cues)}."
        )
    if others:
        count = sum(test["significant"] for test in others)
        sentences.append(f"Pairs of scores that differ significantly: {count} of {len(others)}.")
        if count < len(others):
            sentences.append("A difference that is not significant could be luck.")
    return " ".join(sentences)


def _shown(score: Estimate | None, metric: Metric) -> Mapping[str, str] | None:
    if not score or not score["n"]:
        return None
    value, low, high = (metric.printed(score[key]) for key in ("value", "ci_low", "ci_high"))
    return {"value": value, "interval": f"{low} to {high}", "items": f"{score['n']:,}"}
