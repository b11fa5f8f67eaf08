"""The real data, models and settings that the benchmarks share."""

import argparse
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ensue.corpora.released_pairs import read_pairs
from ensue.corpora.stories import read_stories
from ensue.records.files import write_text
from ensue.records.items import Item
from ensue.sources.checkpoints import fetch_checkpoint
from ensue.studies.plan import Plan

ROOT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Model:
    record: Path
    settings: dict[str, Any]


@dataclass(frozen=True)
class Inputs:
    mirror: Path
    scratch: Path

    def stories(self) -> list[Item]:
        return read_stories(self.mirror / "indocloze/data_id/train.csv", "id")

    def english_stories(self) -> list[Item]:
        return read_stories(
            self.mirror / "storycloze/cloze_test_val__spring2016 - cloze_test_ALL_val.csv", "en"
        )

    def passages(self) -> list[Item]:
        return read_pairs(self.mirror / "coherence/ted/en/forward/10/train.tsv", "en", "after")

    def model(self, preset: str, name: str, entry: dict[str, Any] | None = None) -> Model:
        catalogue = Plan({"preset": preset, "models": {name: entry} if entry else {}}, ROOT).catalogue
        model, record = catalogue.models[name], self.scratch / f"{preset}-{name}.json"
        checkpoint = model.checkpoints[0]
        fetch_checkpoint(checkpoint.name, checkpoint.pin(catalogue.sources.manifest), self.mirror, record)
        return Model(record, dict(model.settings))

    def settings(self, preset: str, name: str, models: dict[str, Any]) -> dict[str, Any]:
        return dict(Plan({"preset": preset, "models": models}, ROOT).catalogue.models[name].settings)


def parser_with_mirror(description: str | None) -> argparse.ArgumentParser:
    parser, mirror = argparse.ArgumentParser(description=description), os.getenv("ENSUE_MIRROR")
    parser.add_argument(
        "--mirror", type=Path, default=mirror, required=not mirror, help="or set ENSUE_MIRROR"
    )
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine, with OMP_NUM_THREADS=1")
    parser.add_argument("--output", type=Path, default=Path("results/benchmarks"), help="a folder")
    return parser


def write_csv(path: Path, header: str, rows: Sequence[Sequence[str]]) -> None:
    write_text(path, "\n".join([header, *map(",".join, rows), ""]))


def operations(config: Any, tokens: int, in_last_layer: int) -> float:
    """Of one forward pass, in the linear layers. Every token is a key and a value in the last layer."""
    width = config.hidden_size
    layer, keys_and_values = 4 * width**2 + 2 * width * config.intermediate_size, 2 * width**2
    lower = tokens * ((config.num_hidden_layers - 1) * layer + keys_and_values)
    return 2.0 * float(lower + in_last_layer * (layer - keys_and_values))
