"""Training epoch by epoch until dev stops improving."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch

from ensue.metrics.accuracy import accuracy
from ensue.models.scorer import Scorer
from ensue.records.items import Item
from ensue.records.predictions import predictions_of

logger = logging.getLogger(__name__)


def dev_accuracy(scorer: Scorer, dev: Sequence[Item]) -> Callable[[], float] | None:
    return (lambda: accuracy(predictions_of(dev, scorer.score(dev)))) if dev else None


def train_until_stale(
    network: torch.nn.Module,
    train_epoch: Callable[[], float],
    check: Callable[[], float] | None,
    settings: Mapping[str, Any],
) -> dict[str, Any]:
    """Leave `network` at its best epoch. `train_epoch` returns the mean loss, `check` dev accuracy.

    With nothing to check, every epoch is run and the last one is kept.
    """
    history: list[dict[str, float]] = []
    best: dict[str, float] = {}
    weights = {}
    for epoch in range(1, settings["epochs"] + 1):
        loss = train_epoch()
        if check is None or epoch < min(settings.get("first_check", 1), settings["epochs"]):
            logger.info("Epoch %d: loss %.4f", epoch, loss)
            continue
        history.append({"epoch": epoch, "loss": loss, "dev_accuracy": check()})
        logger.info("Epoch %(epoch)d: loss %(loss).4f, dev accuracy %(dev_accuracy).1f", history[-1])
        if not best or history[-1]["dev_accuracy"] > best["dev_accuracy"]:
            best = history[-1]
            weights = {name: value.to("cpu", copy=True) for name, value in network.state_dict().items()}
        elif epoch - best["epoch"] >= settings["patience"]:
            break
    if not best:
        return {"epoch": settings["epochs"]}
    network.load_state_dict(weights)
    return {"epoch": best["epoch"], "dev_accuracy": best["dev_accuracy"], "history": history}
