"""The coherence paper's negatives: the sentence at a distance, or one from another document."""

from collections.abc import Sequence

from ensue.datasets.passages.configurations import Configuration
from ensue.datasets.passages.negatives import foreign_targets
from ensue.datasets.passages.prompts import Passage
from ensue.datasets.passages.settings import PassageSettings

SAMPLES = ["pairs"]


def wrong_targets(
    negatives: Sequence[Passage],
    split: Sequence[Passage],
    configuration: Configuration,
    settings: PassageSettings,
) -> dict[str, str]:
    if configuration.distance is None:
        return foreign_targets(negatives, split, configuration.side, settings)
    return {passage.id: passage.distant[configuration.distance] for passage in negatives}
