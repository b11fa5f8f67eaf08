"""Training epoch by epoch until dev stops improving."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch

from ensue.metrics.accuracy import accuracy
from ensue.models.scorer import Scorer
from ensue.records.items import Item
from ensue.records.predictions import predictions_of

logger = logging.getLogger(__name__)


@dataclass
class Standing:
    """The epoch under way, the checks so far, and the best of them with its weights."""

    epoch: int = 1
    history: list[dict[str, float]] = field(default_factory=list)
    best: dict[str, float] = field(default_factory=dict)
    weights: dict[str, torch.Tensor] = field(default_factory=dict)


def dev_accuracy(scorer: Scorer, dev: Sequence[Item]) -> Callable[[], float] | None:
    return (lambda: accuracy(predictions_of(dev, scorer.score(dev)))) if dev else None


def train_until_stale(
    network: torch.nn.Module,
    train_epoch: Callable[[], float],
    check: Callable[[], float] | None,
    settings: Mapping[str, Any],
    standing: Standing | None = None,
) -> dict[str, Any]:
    """Leave `network` at its best epoch. `train_epoch` returns the mean loss, `check` dev accuracy.

    With nothing to check, every epoch is run and the last one is kept.
    """
    now = standing or Standing()
    for epoch in range(now.epoch, settings["epochs"] + 1):
        now.epoch = epoch
        loss = train_epoch()
        if check is None or epoch < min(settings.get("first_check", 1), settings["epochs"]):
            logger.info("Epoch %d: loss %.4f", epoch, loss)
            continue
        latest = {"epoch": epoch, "loss": loss, "dev_accuracy": check()}
        now.history.append(latest)
        logger.info("Epoch %(epoch)d: loss %(loss).4f, dev accuracy %(dev_accuracy).1f", latest)
        if not now.best or latest["dev_accuracy"] > now.best["dev_accuracy"]:
            now.best = latest
            now.weights = {name: value.to("cpu", copy=True) for name, value in network.state_dict().items()}
        elif epoch - now.best["epoch"] >= settings["patience"]:
            break
    if not now.best:
        return {"epoch": settings["epochs"]}
    network.load_state_dict(now.weights)
    return {"epoch": now.best["epoch"], "dev_accuracy": now.best["dev_accuracy"], "history": now.history}
