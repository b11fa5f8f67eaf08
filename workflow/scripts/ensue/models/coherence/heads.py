"""The measure's small linear heads, and the file that holds them. Nothing here imports PyTorch."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ensue.errors import EnsueError
from ensue.models.coherence import ENCODER, HEADS_FILE
from ensue.models.features import Matrix
from ensue.records.files import read_json, write_json

SHIPPED = Path(__file__).with_name(HEADS_FILE)
# Of the three layers that are read, the middle one tells best which words are out of place.
WORDING_LAYER = 1
# The fourth sentence of a text and all later ones count as one position.
POSITIONS = 4


class Linear(NamedTuple):
    weights: Matrix
    bias: float

    def __call__(self, inputs: Matrix) -> Matrix:
        outputs: Matrix = inputs @ self.weights + self.bias
        return outputs


@dataclass(frozen=True)
class Heads:
    """`order` and `relevance` read a sentence's mean states, and `misfit` one token's state.

    `wording` turns a sentence's `raw_wording` into a cue. On undamaged sentences, each of the three cues has
    a standard deviation of about 1. `usual` has their means there, with a row for each position in a text.
    They are taken off, since a later sentence has more context, and length would otherwise be rewarded.
    """

    order: Linear
    relevance: Linear
    misfit: Linear
    wording: Linear
    usual: Matrix

    def cues(self, states: Matrix, position: int) -> list[float]:
        """A sentence's order, relevance and wording. Higher is better."""
        means = states.mean(axis=0).ravel()
        wording = self.wording(np.array([raw_wording(self.misfit, states)]))
        cues = np.array([self.order(means), self.relevance(means), wording])
        return list(cues - self.usual[min(position, POSITIONS - 1)])


def raw_wording(misfit: Linear, states: Matrix) -> float:
    """Each token costs its log loss as a sound one, so that a few bad words outweigh many good ones."""
    losses = np.logaddexp(0, misfit(states[:, WORDING_LAYER]))
    return -float(np.log(losses.mean() + 1e-9))


def write_heads(path: Path, heads: Heads, origin: Mapping[str, Any]) -> None:
    """`origin` says what the heads were learnt from."""
    stored = {
        name: {"bias": float(head.bias), "weights": " ".join(f"{weight:.5g}" for weight in head.weights)}
        for name, head in vars(heads).items()
        if isinstance(head, Linear)
    }
    write_json(path, {**origin, "usual": heads.usual.round(4).tolist(), "heads": stored})


def read_heads(path: Path) -> Heads:
    try:
        stored = read_json(path)
        linear = {
            name: Linear(np.array(head["weights"].split(), dtype=np.float64), float(head["bias"]))
            for name, head in stored["heads"].items()
        }
        return Heads(**linear, usual=np.array(stored["usual"]))
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise EnsueError(f"{path} holds no heads of the coherence measure. Make it again.") from error


def heads_for(checkpoint: str, folder: Path) -> Heads:
    """Heads suit only the encoder that they were learnt on."""
    if (folder / HEADS_FILE).is_file():
        return read_heads(folder / HEADS_FILE)
    if checkpoint != ENCODER:
        raise EnsueError(
            f"The coherence measure comes with heads for {ENCODER} only. For {checkpoint}, learn them with "
            f"the setting `measure`, and put the resulting {HEADS_FILE} into that model's folder."
        )
    return read_heads(SHIPPED)
