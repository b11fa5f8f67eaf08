"""Finding the test items that translate a training item, by multilingual sentence embeddings."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import torch

from ensue.models.encoders.pretrained import load_encoder
from ensue.models.features import Matrix
from ensue.records.items import Item
from ensue.sources.checkpoints import checkpoint_folder

# The encoder was trained on texts of up to so many tokens.
TOKENS = 128
BATCH = 32
# A translation has at least this cosine with its original, and a clearly lower one with the next closest.
# Stories on one subject are all alike, and have no such lead.
# docs/reference/measurements.md has the hits and misses.
SIMILARITY, MARGIN, NEIGHBOURS = 0.75, 0.2, 4


def translated_items(record: Path, trained: Sequence[Item], tested: Sequence[Item]) -> set[int]:
    """The positions in `tested` of translations. `record` is that of the encoder."""
    # A story that is listed many times would be its own next neighbour.
    originals = sorted(set(map(_running_text, trained)))
    vectors = embed(record, [*originals, *map(_running_text, tested)])
    return close_matches(vectors[: len(originals)], vectors[len(originals) :])


def close_matches(originals: Matrix, tested: Matrix) -> set[int]:
    """The positions of the rows of `tested` that are much closer to one original than to the others."""
    found = set()
    for start in range(0, len(tested), BATCH):
        cosines = torch.from_numpy(tested[start : start + BATCH] @ originals.T)
        nearest = cosines.topk(min(1 + NEIGHBOURS, len(originals))).values.tolist()
        for at, (best, *others) in enumerate(nearest, start):
            if best >= SIMILARITY and best - fmean(others or [0]) >= MARGIN:
                found.add(at)
    return found


def embed(record: Path, texts: Sequence[str]) -> Matrix:
    """A row of length 1 for each text: the mean of its tokens' states."""
    tokenizer, encoder = load_encoder(checkpoint_folder(record))
    distinct = sorted(set(texts), key=lambda text: (len(text), text))
    vectors: dict[str, Matrix] = {}
    for start in range(0, len(distinct), BATCH):
        batch = distinct[start : start + BATCH]
        inputs = tokenizer(batch, padding=True, truncation=True, max_length=TOKENS, return_tensors="pt")
        inputs = inputs.to(encoder.device)
        with torch.inference_mode():
            states = encoder(**inputs).last_hidden_state * inputs["attention_mask"][..., None]
        vectors.update(zip(batch, torch.nn.functional.normalize(states.sum(1)).cpu().numpy(), strict=True))
    return np.array([vectors[text] for text in texts])


def _running_text(item: Item) -> str:
    """The context and the right candidate, in their order."""
    right = [text for text, label in zip(item.candidates, item.labels, strict=True) if label]
    return " ".join(
        [*item.context, *right, *item.following] if item.side == "after" else [*right, *item.context]
    )
