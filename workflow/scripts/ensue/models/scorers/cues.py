"""Logistic regression on the cues of coherence that `encoders.cues` computes."""

import numpy as np

from ensue.models.encoders.settings import CueEncoderSettings
from ensue.models.features import Matrix
from ensue.models.scorers import Kind
from ensue.models.scorers.frozen import HeadSettings, LinearHeadScorer

KIND: Kind = {
    "setup": "logistic regression on cues from frozen {checkpoint}",
    "needs": ["features"],
    "trains": True,
    "learns_from_dev": True,
    "recentres": True,
    "encoder": "ensue.models.encoders.cues",
    "encoding": [
        "checkpoint",
        "revision",
        "next_sentence",
        "language_model",
        "pretrained",
        "precision",
        "context_tokens",
        "candidate_tokens",
    ],
    "when": {
        "language_model": {
            "setup": "logistic regression on cues from frozen {checkpoint} and {language_model}"
        }
    },
    "settings": {
        "checkpoint": {},
        "revision": {},
        "next_sentence": {},
        "language_model": {},
        "pretrained": {},
        "precision": {},
        "context_tokens": {"default": 192},
        "candidate_tokens": {"type": ["integer", "null"], "default": None},
        "strengths": {},
        "train_items": {},
        "recentre": {},
    },
}

SIMILARITIES, LIKELIHOODS = 6, 3
# The similarities and the next-sentence logit. Any further features are a hidden state.
SINGLE_CUES = SIMILARITIES + 1


class CueSettings(HeadSettings, CueEncoderSettings):
    checkpoint: str
    revision: str | None
    next_sentence: str | None


class CueScorer(LinearHeadScorer):
    settings: CueSettings

    def emphasis(self, width: int) -> Matrix:
        """The hidden state counts as one cue; at equal weight its units would drown the others."""
        single = SINGLE_CUES
        if self.settings.get("language_model"):
            single += LIKELIHOODS
        return np.where(np.arange(width) < single, 1.0, 1 / max(1, width - single))


SCORER = CueScorer
