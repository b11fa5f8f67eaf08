"""Stored features: a vector for each pair, found again by the pair's text."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ensue.errors import EnsueError
from ensue.models.pairs import Pair
from ensue.records.digests import digest
from ensue.records.files import atomic

Matrix = NDArray[np.floating]


def _key(pair: Pair) -> str:
    return digest(pair, 20)


def write_features(path: Path, pairs: Sequence[Pair], vectors: Matrix) -> None:
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.savez(file, keys=np.array([_key(pair) for pair in pairs]), vectors=vectors)


def read_features(paths: Sequence[Path], pairs: Sequence[Pair]) -> Matrix:
    stored: dict[str, Matrix] = {}
    for path in paths:
        with np.load(path) as file:
            stored.update(zip(file["keys"].tolist(), file["vectors"], strict=True))
    try:
        return np.stack([stored[_key(pair)] for pair in pairs], dtype=np.float32)
    except KeyError:
        names = ", ".join(map(str, paths))
        raise EnsueError(f"{names}: encoded from other items than these. Delete and run again.") from None
