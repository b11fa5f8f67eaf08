"""Applying a trained run to new stories or passages."""

import logging
import os
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ensue.errors import EnsueError
from ensue.execution.job_records import JobRecord, record_file, stored_record
from ensue.installation import ROOT
from ensue.models.along_text import as_steps
from ensue.models.calibration import stored_threshold
from ensue.models.features import write_features
from ensue.models.language.shots import stored_shots
from ensue.models.pairs import distinct_pairs
from ensue.models.run_folders import load_scorer
from ensue.models.scorer import Assets, Scorer
from ensue.models.word_vectors import pick_vectors
from ensue.records.files import read_json
from ensue.records.items import Item, Side, write_items
from ensue.records.jobs import RECORDS
from ensue.records.predictions import Scores
from ensue.sources.checkpoints import checkpoint_folder, fetch_checkpoint, is_outdated, model_identity
from ensue.studies.models import Checkpoint, KindSchemas, Model
from ensue.studies.settings.configuration import Bundle

logger = logging.getLogger(__name__)

RUNS = Path("results/runs")
LISTED_RUNS = 20


class TrainedRun:
    """A run's model. `side` is where its candidates stand, and `has_threshold` whether 0 divides them."""

    def __init__(
        self, run: str | Path, vectors: str | Path | None = None, language: str = "", test: str | None = None
    ) -> None:
        self.folder = _model_folder(Path(run).expanduser())
        record = read_json(self.folder / "run.json")
        self._bundle, settings = Bundle(ROOT), record["settings"]
        kinds = KindSchemas(self._bundle)
        if settings["kind"] not in kinds:
            raise EnsueError(
                f"{self.folder} needs scorers/{settings['kind']}.py in this folder, or a newer Ensue."
            )
        self._model = Model("", settings, (record["seed"],), kinds[settings["kind"]])
        self.side: Side = record["task"]["side"]
        self.has_threshold: bool = record["task"]["threshold"]
        self._context: int | None = record["task"].get("context")
        self._vectors = Path(vectors).expanduser() if vectors else None
        if "vectors" in self._model.kind["needs"] and not (self._vectors and self._vectors.is_file()):
            raise EnsueError(
                "This model reads word vectors. Give the file that it was trained with as `vectors`: "
                "it is in results/vectors or resources/downloads/fasttext."
            )
        self._language, self._test = language, test
        self._encoder: Any = None
        self._scorer: Scorer | None = None

    @cached_property
    def _fetched(self) -> "TemporaryDirectory[str]":
        return TemporaryDirectory()

    def score(self, context: Sequence[str], candidates: Sequence[str]) -> tuple[float, ...]:
        """Return a score for each candidate. Higher means that it belongs."""
        if isinstance(context, str) or isinstance(candidates, str) or not candidates:
            raise EnsueError("Give the context and the candidates as lists of sentences.")
        item = Item("1", tuple(context), tuple(candidates), (0,) * len(candidates), "1", "", self.side)
        return self.score_items([item])[0]

    def score_items(self, items: Sequence[Item]) -> Scores:
        """Score many items in batches, which is faster than one by one."""
        if not items:
            return []
        if self._context is not None and any(len(item.context) > self._context for item in items):
            logger.warning("This run learnt from %d context sentences, and is given more.", self._context)
        thresholds = {
            language: stored_threshold(self.folder, self._language or language, self._test)
            for language in {item.language for item in items}
        }
        with TemporaryDirectory() as scratch:
            assets = self._assets(items, Path(scratch))
            self._scorer = self._scorer or load_scorer(self.folder, assets)
            self._scorer.assets = assets
            predictions = self._scorer.predictions_for(items)
        return [
            tuple(score - thresholds[item.language] for score in prediction.scores)
            for item, prediction in zip(items, predictions, strict=True)
        ]

    def _assets(self, items: Sequence[Item], scratch: Path) -> Assets:
        file = scratch / "prepared.npz"
        if self._vectors and "vectors" in self._model.kind["needs"]:
            write_items(scratch / "items.jsonl", items)
            pick_vectors(self._vectors, [scratch / "items.jsonl"], file)
            return Assets(vectors=[file])
        if self._model.kind.get("reopens"):
            return Assets(checkpoint=[self._pretrained(self._model.checkpoints[0])])
        if "features" not in self._model.kind["needs"]:
            return Assets()
        if self._encoder is None:
            folders = [checkpoint_folder(self._pretrained(each)) for each in self._model.checkpoints]
            shots = filter(None, [stored_shots(self.folder)])
            self._encoder = import_module(self._model.kind["encoder"]).ENCODER(
                folders, self._encoding(), *shots
            )
        pairs = distinct_pairs(items if getattr(self._encoder, "reads_texts", False) else as_steps(items))
        write_features(file, pairs, self._encoder(pairs))
        return Assets(features=[file])

    def _pretrained(self, checkpoint: Checkpoint) -> Path:
        """The record of the weights that the run used, from its study. A run that was moved fetches them."""
        records = (folder / checkpoint.file for folder in self.folder.absolute().parents)
        record = next(filter(Path.is_file, records), Path(self._fetched.name) / f"{checkpoint.record}.json")
        if not record.is_file():
            mirror = os.getenv("ENSUE_MIRROR")
            pin = checkpoint.pin(self._bundle.read("config/sources.yaml"))
            fetch_checkpoint(checkpoint.name, pin, Path(mirror) if mirror else None, record)
        training = self._record_of(self.folder)
        learnt_from = training.models.get(checkpoint.file) if training else None
        if is_outdated(record, {}) or learnt_from not in (None, model_identity(record)):
            raise EnsueError(
                f"The model {checkpoint.name} has changed since this run learnt from it. Train it again."
            )
        return record

    def _encoding(self) -> dict[str, Any]:
        """A head suits features in the precision that it learnt from. Only a GPU computes in fp16."""
        training = self._record_of(self.folder)
        features = (self._record_of(name) for name in (training.inputs if training else ()))
        used = next(filter(None, (each.environment.get("auto_precision") for each in features if each)), None)
        return self._model.encoding | ({"precision": used} if used in ("fp32", "bf16", "int8") else {})

    def _record_of(self, result: str | Path) -> JobRecord | None:
        """`result` is the run's folder, or a name in the study that holds it."""
        study = next((each for each in self.folder.absolute().parents if (each / RECORDS).is_dir()), None)
        if study is None:
            return None
        name = result if isinstance(result, str) else os.path.relpath(result, study)
        _, record = stored_record(record_file(name, study)) or (0, None)
        return record


def load_run(
    run: str | Path, vectors: str | Path | None = None, language: str = "", test: str | None = None
) -> TrainedRun:
    """`run` is a folder such as `results/runs/MODEL-KIND-HASH/DATA/seed-0`, or its name under `runs`.

    Pairs get the threshold that the workflow calibrated for `language`, which is by default each item's own.
    Where a language has several, `test` names the test set whose threshold to take.
    """
    return TrainedRun(run, vectors, language, test)


def _model_folder(run: Path) -> Path:
    for folder in (run / "model", run, RUNS / run / "model"):
        if (folder / "run.json").is_file():
            return folder
    if any((folder / "predictions").is_dir() for folder in (run, RUNS / run)):
        raise EnsueError(
            f"The model of {run} was deleted to save space. Set `keep_models` and train it again."
        )
    runs = sorted(str(file.parents[1]) for file in RUNS.glob("*/*/*/model/run.json"))
    runs = [each for each in runs if run.name in each] or runs
    listed = runs[:LISTED_RUNS]
    if len(runs) > LISTED_RUNS:
        listed.append(f"... and {len(runs) - LISTED_RUNS} more")
    advice = "\n  ".join(["These are:", *listed]) if runs else f"There is none in {RUNS}."
    raise EnsueError(f"{run} is not a trained run. {advice}")
