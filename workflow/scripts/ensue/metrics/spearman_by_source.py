"""The rank correlation among the texts of one source, as a mean over the sources."""

from ensue.metrics.correlations import Texts, mean_spearman_within, remarks_within, weights_within
from ensue.metrics.metric import Traits
from ensue.metrics.scores import Array

METRIC: Traits = {
    "tasks": ["texts"],
    "scale": [-1, 1],
    "better": "higher",
    "digits": 3,
    "label": "Spearman by source",
    "full_label": "Spearman's correlation within each source",
    "chance": 0,
}


def texts_score(texts: Texts) -> float:
    return mean_spearman_within(texts, texts.sources, "source")


def text_weights(texts: Texts) -> Array:
    return weights_within(texts, texts.sources)


def text_counts(texts: Texts) -> dict[str, int]:
    return remarks_within(texts, texts.sources, "source")
