"""Encoding stories by a plain forward pass over padded batches in file order, by its peers, and by Ensue."""

from collections.abc import Sequence
from functools import partial
from typing import Any, cast

import onnx_peer
from inputs import Model, operations
from turns import EndRound, Way

from ensue.models.pairs import Pair, pairs_of
from ensue.records.items import Item
from ensue.sources.checkpoints import checkpoint_folder

BATCH = 40
ROUND_STORIES = 60
# ONNX Runtime is judged at the best of these.
ONNX_SETTINGS = (onnx_peer.Setting(8, False), onnx_peer.Setting(4, True), onnx_peer.Setting(1, True))

Rounds = Sequence[Sequence[Pair]]


def _rounds(stories: Sequence[Item], rounds: int) -> Rounds:
    starts = range(0, rounds * ROUND_STORIES, ROUND_STORIES)
    return [pairs_of(stories[-2:]), *(pairs_of(stories[start:][:ROUND_STORIES]) for start in starts)]


def peers(model: Model, stories: Sequence[Item], rounds: int) -> dict[str, Way]:
    work, found = _rounds(stories, rounds), dict[str, Way]()
    for precision, file in onnx_peer.write_graphs(model).items():
        for setting in ONNX_SETTINGS:
            threads = "side_by_side" if setting.side_by_side else "shared_threads"
            name = f"onnxruntime_{precision}:batch_{setting.batch}_{threads}"
            found[name] = partial(onnx_peer.encode, model, file, setting, work)
    return found


def ways(model: Model, stories: Sequence[Item], rounds: int) -> dict[str, Way]:
    work = _rounds(stories, rounds)
    return {
        "baseline": partial(plain, model, work, False),
        "baseline_bf16": partial(plain, model, work, True),
        "default": partial(ensue, model, work, {}),
        "fp32": partial(ensue, model, work, {"precision": "fp32"}),
        "shared": partial(ensue, model, work, {"share_context": True}),
    }


def plain(model: Model, work: Rounds, bf16: bool, end_round: EndRound) -> None:
    import torch

    from ensue.models import hardware
    from ensue.models.encoders.pretrained import load_encoder

    tokenizer, encoder = load_encoder(checkpoint_folder(model.record))
    encoder.to(hardware.device(), torch.bfloat16 if bf16 else torch.float32)
    for pairs in work:
        tokens = 0
        for start in range(0, len(pairs), BATCH):
            batch = pairs[start : start + BATCH]
            texts = [" ".join(pair.context) for pair in batch], [pair.candidate for pair in batch]
            inputs = tokenizer(*texts, padding=True, return_tensors="pt").to(encoder.device)
            with torch.inference_mode():
                encoder(**inputs).last_hidden_state.cpu()
            tokens += inputs["input_ids"].numel()
        end_round(operations(encoder.config, tokens, tokens))


def ensue(model: Model, work: Rounds, changes: dict[str, Any], end_round: EndRound) -> None:
    from ensue.models.encoders.frozen import FrozenEncoder
    from ensue.models.encoders.settings import FrozenEncoderSettings

    settings = cast(FrozenEncoderSettings, model.settings | changes)
    encode = FrozenEncoder([checkpoint_folder(model.record)], settings)
    counts = []
    for pairs in work:
        rows = set(encode.tokenize(pairs))
        contexts = [row.first for row in rows]
        endings = sum(len(row.second) for row in rows)
        tokens = endings + sum(map(len, set(contexts) if encode.shares else contexts))
        counts.append(operations(encode.encoder.config, tokens, tokens if encode.pools_context else endings))
    for pairs, count in zip(work, counts, strict=True):
        end_round(count, encode(pairs))
