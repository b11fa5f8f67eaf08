"""Logistic regression on the cues of coherence that `cue_encoding` computes."""

import numpy as np

from ensue.models.features import Matrix
from ensue.models.frozen import FrozenScorer

SIMILARITIES = 6
# The similarities and the next-sentence logit. Any further features are a hidden state.
SINGLE_CUES = SIMILARITIES + 1


class CueScorer(FrozenScorer):
    def emphasis(self, width: int) -> Matrix:
        """The hidden state counts as one cue; at equal weight its units would drown the others."""
        return np.where(np.arange(width) < SINGLE_CUES, 1.0, 1 / max(1, width - SINGLE_CUES))


SCORER = CueScorer
