"""How much sooner Ensue encodes stories than plain padded batches of 40 in file order."""

import argparse
import os
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import torch

from ensue.corpora.stories import read_stories
from ensue.models import hardware
from ensue.models.encoding import FrozenEncoder
from ensue.models.pairs import Pair, pairs_of
from ensue.models.pretrained import load_encoder
from ensue.sources.checkpoints import checkpoint_folder, fetch_checkpoint
from ensue.studies.plan import Plan

BATCH = 40


@torch.inference_mode()
def encode_plainly(tokenizer: Any, encoder: Any, pairs: Sequence[Pair]) -> None:
    for start in range(0, len(pairs), BATCH):
        batch = pairs[start : start + BATCH]
        texts = [" ".join(pair.context) for pair in batch], [pair.candidate for pair in batch]
        inputs = tokenizer(*texts, padding=True, return_tensors="pt").to(encoder.device)
        encoder(**inputs, output_hidden_states=True).last_hidden_state.cpu()


def seconds(encode: Callable[[Sequence[Pair]], object], pairs: Sequence[Pair]) -> float:
    start = time.perf_counter()
    encode(pairs)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror", default=os.getenv("ENSUE_MIRROR"), required=not os.getenv("ENSUE_MIRROR"))
    parser.add_argument("--stories", type=int, default=200)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    mirror = Path(args.mirror)
    pairs = pairs_of(read_stories(mirror / "indocloze/data_id/train.csv", "id")[: args.stories])

    catalogue = Plan({}, Path(__file__).resolve().parents[1]).catalogue
    model = catalogue.models["mbert"]
    with TemporaryDirectory() as scratch:
        checkpoint, record = model.checkpoints[0], Path(scratch, "model.json")
        fetch_checkpoint(checkpoint.name, checkpoint.pin(catalogue.sources.manifest), mirror, record)
        folder = checkpoint_folder(record)
    tokenizer, encoder = load_encoder(folder)
    ways: dict[str, Callable[[Sequence[Pair]], object]] = {
        "plain, fp32": partial(encode_plainly, tokenizer, encoder.to(hardware.device()))
    }
    for precision in dict.fromkeys(["fp32", hardware.choose_precision("auto")]):
        ways[f"Ensue, {precision}"] = FrozenEncoder([folder], {**model.encoding, "precision": precision})

    for encode in ways.values():
        encode(pairs[:BATCH])
    rounds = [[seconds(encode, pairs) for encode in ways.values()] for _ in range(args.repeats)]
    medians = [median(times) for times in zip(*rounds, strict=True)]
    print(
        f"{len(pairs)} pairs on {hardware.device()}, {torch.get_num_threads()} threads\nway\tseconds\tratio"
    )
    for name, taken in zip(ways, medians, strict=True):
        print(f"{name}\t{taken:.1f}\t{medians[0] / taken:.1f}")


if __name__ == "__main__":
    main()
