"""From each word's scores to each sentence's tags."""

from collections.abc import Sequence

import numpy as np
import torch

from ensue.errors import EnsueError
from ensue.models.features import Matrix
from ensue.records.tagged import Tags, Words


def best_tags(scores: torch.Tensor, sentences: Sequence[Words], tag_set: Sequence[str]) -> list[Tags]:
    """`scores` has a row for each word of the text. Where tags mark entities, I-X must follow B-X or I-X."""
    if not scores.isfinite().all():
        raise EnsueError("The tagger's scores are not numbers. Lower its `learning_rate`.")
    barriers = np.array(
        [
            [0 if _may_follow(before, tag, tag_set) else -np.inf for tag in tag_set]
            for before in ["O", *tag_set]
        ]
    )
    parts = np.split(scores.float().cpu().numpy(), np.cumsum([len(words) for words in sentences])[:-1])
    paths = (
        _viterbi(part, barriers[0], barriers[1:]) if barriers.any() else part.argmax(1) for part in parts
    )
    return [tuple(tag_set[index] for index in path) for path in paths]


def _may_follow(before: str, tag: str, tag_set: Sequence[str]) -> bool:
    opening = f"B-{tag[2:]}"
    return not tag.startswith("I-") or opening not in tag_set or before in (tag, opening)


def _viterbi(scores: Matrix, starts: Matrix, steps: Matrix) -> list[int]:
    best, origins = scores[0] + starts, []
    for row in scores[1:]:
        options = best[:, None] + steps
        origins.append(options.argmax(0))
        best = options.max(0) + row
    path = [int(best.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return path[::-1]
