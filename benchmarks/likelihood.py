"""Scoring English stories by lm-evaluation-harness at several batch sizes, and by Ensue."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import cast

import numpy as np
from inputs import Model
from turns import EndRound, Way

from ensue.models.language.shots import right_texts
from ensue.models.pairs import Pair, in_reading_order, pairs_of
from ensue.records.endings import right_ending
from ensue.records.items import Item
from ensue.sources.checkpoints import checkpoint_folder

MODEL = {"kind": "likelihood", "checkpoint": "HuggingFaceTB/SmolLM2-135M-Instruct"}
# By the number of shots. The harness sorts a round's rows by length, which needs several batches to pay.
ROUND_STORIES = {0: 48, 5: 8}
BATCHES = {0: (8, 16, 32), 5: (1, 4)}

Rounds = Sequence[Sequence[Pair]]


def ways(model: Model, stories: Sequence[Item], shots: int, rounds: int) -> dict[str, Way]:
    size, examples = ROUND_STORIES[shots], right_texts(stories[-100:], shots, 0)
    work = [pairs_of(stories[-102:-100]), *(pairs_of(stories[at * size :][:size]) for at in range(rounds))]
    return {
        **{
            f"baseline:batch_{batch}": partial(harness, model, examples, work, batch)
            for batch in BATCHES[shots]
        },
        "default": partial(ensue, model, examples, work, "fp32"),
        "mixed": partial(ensue, model, examples, work, "auto"),
    }


def harness(model: Model, examples: Sequence[Item], work: Rounds, batch: int, end_round: EndRound) -> None:
    from lm_eval.api.instance import Instance
    from lm_eval.models.huggingface import HFLM

    from ensue.models import hardware

    logging.disable(logging.WARNING)
    folder, device = str(checkpoint_folder(model.record)), hardware.device().type
    scorer = HFLM(folder, device=device, dtype="float32", batch_size=batch)
    solved = (Pair(item.context, right_ending(item), item.side) for item in examples)
    prefix = "".join(" ".join(in_reading_order(pair)) + "\n\n" for pair in solved)
    for pairs in work:
        texts = [(prefix + earlier, f" {later}") for earlier, later in map(in_reading_order, pairs)]
        requests = [Instance("loglikelihood", {}, each, 0) for each in texts]
        answers = scorer.loglikelihood(requests, disable_tqdm=True)
        end_round(0, np.array([likelihood for likelihood, _ in answers]))


def ensue(model: Model, examples: Sequence[Item], work: Rounds, precision: str, end_round: EndRound) -> None:
    import torch

    from ensue.models.encoders.likelihood import LikelihoodEncoder
    from ensue.models.encoders.settings import LikelihoodEncoderSettings

    # As a job has them: `measure` would ask for a second pass.
    settings = {key: value for key, value in model.settings.items() if key != "measure"}
    settings["precision"] = precision
    encode = LikelihoodEncoder(
        [checkpoint_folder(model.record)], cast(LikelihoodEncoderSettings, settings), examples
    )
    counts: list[int] = []

    def count(layer: torch.nn.Module, inputs: tuple[torch.Tensor], outputs: torch.Tensor) -> None:
        counts.append(2 * inputs[0].numel() * outputs.shape[-1])

    for layer in encode.model.modules():
        if type(layer).__name__ == "_Product":
            layer.register_forward_hook(count)
    for pairs in work:
        counts.clear()
        features = encode(pairs)
        end_round(sum(counts), features[:, 0])
