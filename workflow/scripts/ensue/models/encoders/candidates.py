"""Features of a candidate without its context, for the audit."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ensue.models.encoders.frozen import FrozenEncoder
from ensue.models.encoders.settings import FrozenEncoderSettings
from ensue.models.encoders.states import is_known
from ensue.models.features import Matrix
from ensue.models.pairs import Pair
from ensue.records.items import Item
from ensue.sources.checkpoints import checkpoint_folder

SETTINGS: FrozenEncoderSettings = {
    "layers": 3,
    "precision": "fp32",
    "share_context": False,
    "context_tokens": 0,
    "candidate_tokens": None,
}


class CandidateEncoder:
    """The mean and the maximum of its tokens' states in the third layer from the top."""

    def __init__(self, record: Path) -> None:
        self._encode = FrozenEncoder([checkpoint_folder(record)], SETTINGS)
        encoder = self._encode.encoder
        if is_known(encoder) and len(encoder.encoder.layer) >= SETTINGS["layers"]:
            # The layers above the one that is read need not be computed.
            del encoder.encoder.layer[1 - SETTINGS["layers"] :]
            self._encode.layers = 1
        self._known: dict[str, Matrix] = {}

    def __call__(self, items: Sequence[Item]) -> list[Matrix]:
        if new := sorted({text for item in items for text in item.candidates} - self._known.keys()):
            pooled = self._encode([Pair((), text, "after") for text in new]).reshape(len(new), 3, -1)
            lowest = pooled[:, :2, : self._encode.encoder.config.hidden_size].reshape(len(new), -1)
            self._known.update(zip(new, lowest, strict=True))
        return [np.array([self._known[text] for text in item.candidates], dtype=np.float64) for item in items]
