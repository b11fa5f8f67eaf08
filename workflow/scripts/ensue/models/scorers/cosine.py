"""The candidate whose mean word vector is nearest to its context's."""

from collections.abc import Mapping, Sequence

import numpy as np

from ensue.corpora.words import spaced_words
from ensue.models.features import Matrix
from ensue.models.pairs import distinct_pairs, scores_by_item
from ensue.models.scorer import Scorer
from ensue.models.scorers import Kind
from ensue.models.word_vectors import read_vectors
from ensue.records.items import Item
from ensue.records.predictions import Scores

KIND: Kind = {"setup": "cosine of mean fastText vectors", "needs": ["vectors"], "compares": True}


class CosineScorer(Scorer):
    reads_following = True

    def score(self, items: Sequence[Item]) -> Scores:
        vectors = read_vectors(self.assets.vectors)
        pairs = distinct_pairs(items)
        return scores_by_item(
            items, (_cosine(" ".join(p.whole_context), p.candidate, vectors) for p in pairs)
        )


def _cosine(context: str, candidate: str, vectors: Mapping[str, Matrix]) -> float:
    """Unknown words are ignored, and a text with no known word scores 0."""
    # Sorted, so that the same words in another order tie exactly.
    first, second = (
        np.sum([vectors[word] for word in sorted(spaced_words(text)) if word in vectors], axis=0)
        for text in (context, candidate)
    )
    lengths = np.linalg.norm(first) * np.linalg.norm(second)
    return float(first @ second / lengths) if lengths else 0.0


SCORER = CosineScorer
