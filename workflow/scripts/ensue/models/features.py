"""Stored features: a vector for each pair, found again by the pair's text."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ensue.errors import EnsueError
from ensue.models.pairs import Pair
from ensue.records.digests import digest
from ensue.records.files import atomic

Matrix = NDArray[np.floating]


def _key(pair: Pair) -> str:
    return digest([pair.context, pair.candidate, pair.side, *pair.following], 20)


def write_features(path: Path, pairs: Sequence[Pair], vectors: Matrix, cut: Collection[Pair] = ()) -> None:
    """`cut` has the pairs that the encoder read only in part."""
    keys, is_cut = np.array([_key(pair) for pair in pairs]), np.array([pair in cut for pair in pairs])
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.savez(file, keys=keys, vectors=vectors, is_cut=is_cut)


def read_cut_pairs(paths: Sequence[Path], pairs: Sequence[Pair]) -> set[Pair]:
    keys: set[str] = set()
    for path in paths:
        with np.load(path) as file:
            if "is_cut" in file:
                keys.update(file["keys"][file["is_cut"]].tolist())
    return {pair for pair in pairs if _key(pair) in keys} if keys else set()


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
