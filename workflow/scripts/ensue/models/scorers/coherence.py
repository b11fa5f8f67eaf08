"""Ensue's own measure of coherence, as a model in a table. Importing this does not load PyTorch."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NotRequired, TypedDict

import numpy as np
from tqdm import tqdm

from ensue.corpora.text_sentences import sentences_of
from ensue.errors import EnsueError
from ensue.models.along_text import are_texts
from ensue.models.coherence.heads import Linear, heads_for
from ensue.models.features import Matrix
from ensue.models.pairs import Pair, ratings_of
from ensue.models.ridge import fit_ridge
from ensue.models.scorer import Chosen
from ensue.models.scorers import Kind
from ensue.models.zero_shot import ZeroShotScorer
from ensue.records.endings import as_prose
from ensue.records.items import Item
from ensue.records.predictions import Prediction, Scores, predictions_of
from ensue.records.rated import SentenceScore
from ensue.sources.checkpoints import checkpoint_folder

if TYPE_CHECKING:
    from ensue.models.coherence.measure import Analysis, Measure

KIND: Kind = {
    "setup": "Ensue's measure of coherence on frozen {checkpoint}, learnt from damaged text",
    "needs": ["checkpoint"],
    "reopens": True,
    "calibrates": True,
    "recentres": True,
    "job": {"threads": 2, "mem_mb": 4000, "runtime": 120},
    "when": {
        "learn_ratings": {
            "setup": "ridge regression on the features of Ensue's measure on frozen {checkpoint}, learnt "
            "from the ratings",
            "trains": True,
            "learns_from_dev": True,
        }
    },
    "settings": {
        "checkpoint": {
            "default": "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli",
            "description": "The encoder. Any other than the default is a folder that holds its own heads.",
        },
        "precision": {"enum": ["auto", "fp32", "bf16", "fp16", "int8"]},
        "learn_ratings": {
            "type": "boolean",
            "default": False,
            "description": "true fits the measure's features to the ratings of the training texts.",
        },
        "train_items": {},
        "recentre": {},
    },
    "rules": [{}],
}

# Together, the mean states count as much as this many cues.
STATES_EMPHASIS = 4.0
RATINGS_HEAD = "ratings.npz"


class CoherenceSettings(TypedDict):
    checkpoint: str
    precision: str
    learn_ratings: bool
    train_items: int | None
    recentre: NotRequired[bool]


class CoherenceScorer(ZeroShotScorer):
    """A story or a pair is scored as the text that its context and its candidate make together."""

    settings: CoherenceSettings
    reads_texts = True
    ratings_head: Linear | None = None

    def fit(self, train: Sequence[Item], dev: Sequence[Item]) -> Chosen:
        if not self.settings["learn_ratings"]:
            return super().fit(train, dev)
        texts = [*train, *dev]
        if not are_texts(texts):
            raise EnsueError("`learn_ratings` needs rated texts to learn from. Name them under `train`.")
        analyses = self._analyse([(sentences_of(text), text.id) for text in texts])
        features = np.array([analysis.mean(analysis.features) for analysis in analyses])
        groups = [text.document for text in texts]
        ridge = fit_ridge(features, ratings_of(texts), groups, _emphasis(features.shape[1]))
        self.ratings_head = Linear(ridge.weights, ridge.bias)
        return {"strength": ridge.strength, "held_out_error": ridge.held_out_error}

    def predictions_for(self, items: Sequence[Item]) -> list[Prediction]:
        if not are_texts(items):
            return super().predictions_for(items)
        judged = self._judge_texts(items)
        predictions = predictions_of(items, [(score,) for score, _ in judged])
        return [
            replace(prediction, sentences=sentences)
            for prediction, (_, sentences) in zip(predictions, judged, strict=True)
        ]

    def score(self, items: Sequence[Item]) -> Scores:
        if are_texts(items):
            return [(score,) for score, _ in self._judge_texts(items)]
        return super().score(items)

    def values(self, pairs: Sequence[Pair]) -> Matrix:
        analyses = self._analyse([(_as_sentences(pair), repr(pair.candidate)) for pair in pairs])
        return np.array([self._judge(analysis)[0] for analysis in analyses])

    def save(self, folder: Path) -> None:
        super().save(folder)
        if self.ratings_head:
            np.savez(folder / RATINGS_HEAD, weights=self.ratings_head.weights, bias=self.ratings_head.bias)

    def load(self, folder: Path) -> None:
        super().load(folder)
        if self.settings["learn_ratings"]:
            with np.load(folder / RATINGS_HEAD) as stored:
                self.ratings_head = Linear(stored["weights"], float(stored["bias"]))

    def _judge_texts(self, texts: Sequence[Item]) -> list[tuple[float, tuple[SentenceScore, ...]]]:
        split = [sentences_of(text) for text in texts]
        names = {sentences: text.id for sentences, text in zip(split, texts, strict=True)}
        judged = dict(zip(names, map(self._judge, self._analyse(names.items())), strict=True))
        return [judged[sentences] for sentences in split]

    def _judge(self, analysis: "Analysis") -> tuple[float, tuple[SentenceScore, ...]]:
        scores = self.ratings_head(analysis.features) if self.ratings_head else analysis.sentence_scores
        by_sentence = tuple(map(SentenceScore, analysis.sentences, map(float, scores)))
        return float(analysis.mean(scores)), by_sentence

    def _analyse(self, texts: Collection[tuple[Sequence[str], str]]) -> Iterable["Analysis"]:
        analyses = self._measure.analyse((sentences, f"The text {name}") for sentences, name in texts)
        shown: Iterable[Analysis] = tqdm(analyses, total=len(texts), unit="text", leave=False, disable=None)
        return shown

    @cached_property
    def _measure(self) -> "Measure":
        from ensue.models.coherence.measure import Measure
        from ensue.models.coherence.states import TextEncoder

        folder = checkpoint_folder(self.assets.checkpoint[0])
        heads = heads_for(self.settings["checkpoint"], folder)
        return Measure(TextEncoder(folder, self.settings["precision"]), heads)


def _as_sentences(pair: Pair) -> Sequence[str]:
    if pair.side == "before":
        return [pair.candidate, *pair.context]
    if pair.is_open:
        *earlier, unfinished = pair.context
        return [*earlier, as_prose([unfinished, pair.candidate]), *pair.following]
    return [*pair.context, pair.candidate, *pair.following]


def _emphasis(width: int) -> Matrix:
    from ensue.models.coherence.measure import SINGLE_FEATURES

    return np.where(np.arange(width) < SINGLE_FEATURES, 1.0, STATES_EMPHASIS / (width - SINGLE_FEATURES))


SCORER = CoherenceScorer
