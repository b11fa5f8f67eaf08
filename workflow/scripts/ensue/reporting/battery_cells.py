"""What a cell of the battery counts beside its score."""

from pathlib import Path
from statistics import fmean

from ensue.records.files import read_json
from ensue.records.specs import ScoredCell
from ensue.reporting.table_notes import COUNT

_COUNTED = {
    "too_short": "documents too short for the test",
    "unanswered": "ties where the model gave no rating",
}


def battery_counts(planned: ScoredCell) -> list[str]:
    """Clauses for the cell's note, with the mean of each count over its runs."""
    runs = [read_json(Path(file))[planned["cell"]["column"]] for file in planned["counts"]]
    means = {words: fmean(run[key] for run in runs) for key, words in _COUNTED.items()}
    return [f"{COUNT}{words}: {round(mean, 2):.10g}" for words, mean in means.items() if mean]
