"""Moving a run's threshold for pairs of another language, and finding it again for new text."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ensue.corpora.languages import same_language
from ensue.errors import EnsueError
from ensue.models.pairs import labels_of, pairs_of
from ensue.models.scorer import Scorer
from ensue.models.thresholds import learn_threshold, positive_share
from ensue.records.digests import digest
from ensue.records.files import read_json, write_json
from ensue.records.items import read_items

logger = logging.getLogger(__name__)

# Such a file lies beside the predictions that were made with it.
SUFFIX = ".threshold.json"


@dataclass(frozen=True)
class Calibration:
    """A `sample` of a test set's own `training` pairs, and the files that the run has `learnt` from."""

    sample: Path
    training: Path
    learnt: Sequence[Path] = ()

    def threshold(self, scorer: Scorer) -> float:
        """Return 0, which is the trained threshold, unless the sample's labels clearly ask for another."""
        sample = read_items(self.sample)
        if len(set(labels_of(sample))) < 2:
            raise EnsueError(
                f"{self.training}: to calibrate a threshold, these pairs need both labels, 0 and 1. "
                "`recentre: false` keeps the trained one."
            )
        # The scores of pairs that a model was trained on say nothing about new ones.
        learnt = set(pairs_of(read_items(*self.learnt)))
        items = [item for item in sample if learnt.isdisjoint(pairs_of([item]))]
        labels, threshold = labels_of(items), 0.0
        if len(set(labels)) == 2:
            scores = [each.scores[0] for each in scorer.predictions_for(items)]
            threshold = learn_threshold(scores, labels, positive_share(sample, [self.training]), usual=0.0)
        logger.info("On %d pairs of %s, the threshold moves by %.3g", len(items), self.training, threshold)
        return threshold


def store_threshold(model: Path, predictions: Path, language: str, threshold: float | None) -> None:
    """Store the threshold beside the predictions. None means that they were not calibrated."""
    file = predictions.with_suffix(SUFFIX)
    if threshold is None:
        file.unlink(missing_ok=True)
    else:
        write_json(file, {"language": language, "threshold": threshold, "model": _identity(model)})


def stored_threshold(model: Path, language: str, test: str | None = None) -> float:
    """The threshold that the workflow used for a `language`, or for the `test` set of that name.

    It is 0, the trained one, for a language on which this model was not calibrated.
    """
    folder = model.parent / "predictions"
    stored = {file.name.removesuffix(SUFFIX): read_json(file) for file in sorted(folder.glob(f"*{SUFFIX}"))}
    # A file outlives its model when that is trained again.
    stored = {name: each for name, each in stored.items() if each["model"] == _identity(model)}
    if test is not None:
        if test not in stored:
            raise EnsueError(f"This run has no threshold for {test}. It has: {', '.join(stored) or 'none'}.")
        return float(stored[test]["threshold"])
    fitting = {
        name: float(each["threshold"])
        for name, each in stored.items()
        if language and same_language(each["language"], language)
    }
    if len(set(fitting.values())) > 1:
        raise EnsueError(
            f"This run has several thresholds for '{language}'. Name one as `test`: {', '.join(fitting)}."
        )
    return next(iter(fitting.values()), 0.0)


def _identity(model: Path) -> str:
    return digest(read_json(model / "run.json"), 16)
