"""Learning the measure's heads from damaged and undamaged passages. No rating is read here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

from ensue.errors import EnsueError
from ensue.models.coherence.damage import Example
from ensue.models.coherence.heads import POSITIONS, WORDING_LAYER, Heads, Linear, raw_wording
from ensue.models.coherence.states import SentenceStates, TextEncoder
from ensue.models.features import Matrix

# Both penalties are strong, as the heads must carry over from the training text to other genres.
RIDGE_PENALTY = 10.0
LOGISTIC_PENALTY = 0.05


@dataclass
class _Contrasts:
    """Mean states of sentences in their own place, and beside each those of a misplaced sentence.

    Where it can be, that is the same sentence, so that what it says is no cue.
    """

    sound: list[Matrix] = field(default_factory=list)
    misplaced: list[Matrix] = field(default_factory=list)


def learn_heads(passages: Iterable[Sequence[Example]], encoder: TextEncoder) -> Heads:
    """Each passage comes whole, and then in its damaged forms."""
    order, relevance = _Contrasts(), _Contrasts()
    undamaged: list[Matrix] = []
    positions: list[int] = []
    tokens: list[Matrix] = []
    is_garbled: list[bool] = []
    for whole, *damaged in passages:
        sound = [sentence.states for sentence in encoder(whole.sentences)]
        undamaged += [states.astype(np.float16) for states in sound]
        positions += [min(position, POSITIONS - 1) for position in range(len(sound))]
        for example in damaged:
            sentences = list(encoder(example.sentences))
            if example.garbled:
                for own, sentence, spans in zip(sound, sentences, example.garbled, strict=True):
                    tokens += [own[:, WORDING_LAYER].copy(), sentence.states[:, WORDING_LAYER].copy()]
                    is_garbled += [False] * len(own) + _within(sentence, spans)
            else:
                _add_contrasts(
                    order if example.damage == "shuffled" else relevance, example, sound, sentences
                )
    if not (order.sound and relevance.sound and any(is_garbled)):
        raise EnsueError("There are too few passages to learn from. Each kind of damage needs one or more.")
    means = np.array([states.mean(axis=0, dtype=np.float32) for states in undamaged])
    misfit = _token_head(np.concatenate(tokens), is_garbled)
    wordings = np.array([[raw_wording(misfit, states)] for states in undamaged])
    heads = Heads(
        order=_sentence_head(order, means),
        relevance=_sentence_head(relevance, means),
        misfit=misfit,
        wording=_standardised(np.ones(1), wordings),
        usual=np.zeros((POSITIONS, 3)),
    )
    return replace(heads, usual=_usual_cues(heads, undamaged, np.array(positions)))


def _usual_cues(heads: Heads, undamaged: Sequence[Matrix], positions: Matrix) -> Matrix:
    cues = np.array([heads.cues(states.astype(np.float32), 0) for states in undamaged])
    # If no passage is long enough for a position, the last one that they reach stands for it.
    reached = np.minimum(np.arange(POSITIONS), positions.max())
    return np.array([cues[positions == position].mean(axis=0) for position in reached])


def _within(sentence: SentenceStates, spans: Sequence[tuple[int, int]]) -> list[bool]:
    return [any(start < last and end > first for first, last in spans) for start, end in sentence.spans]


def _add_contrasts(
    contrasts: _Contrasts, example: Example, sound: Sequence[Matrix], sentences: Sequence[SentenceStates]
) -> None:
    for at in _misplaced(example):
        place = example.places[at]
        own_place = place if place is not None and place < len(sound) else at
        contrasts.sound.append(sound[own_place].mean(axis=0))
        contrasts.misplaced.append(sentences[at].states.mean(axis=0))


def _misplaced(example: Example) -> list[int]:
    """The sentences that do not follow the one before them. An intruder is not the next sentence's fault."""
    if example.damage == "intruder":
        return [at for at, place in enumerate(example.places) if place != at]
    before = [-1, *example.places]
    return [at for at, place in enumerate(example.places) if place is None or place - 1 != before[at]]


def _sentence_head(contrasts: _Contrasts, undamaged: Matrix) -> Linear:
    """Each layer gets a regression of its own, and an equal say."""
    inputs = np.array(contrasts.sound + contrasts.misplaced)
    labels = np.repeat([1.0, 0.0], len(contrasts.sound))
    by_layer = []
    for layer in range(inputs.shape[1]):
        spread = inputs[:, layer].std(axis=0) + 1e-6
        fitted = Ridge(alpha=RIDGE_PENALTY * len(labels)).fit(inputs[:, layer] / spread, labels)
        by_layer.append(_standardised(fitted.coef_ / spread, undamaged[:, layer]).weights)
    return _standardised(np.concatenate(by_layer), undamaged.reshape(len(undamaged), -1))


def _token_head(tokens: Matrix, is_garbled: Sequence[bool]) -> Linear:
    centre, spread = tokens.mean(axis=0), tokens.std(axis=0) + 1e-6
    regression = LogisticRegression(C=1 / (LOGISTIC_PENALTY * len(tokens)), max_iter=200)
    fitted = regression.fit((tokens - centre) / spread, is_garbled)
    weights = fitted.coef_[0] / spread
    return Linear(weights, float(fitted.intercept_[0] - centre @ weights))


def _standardised(weights: Matrix, undamaged: Matrix) -> Linear:
    outputs = undamaged @ weights
    spread = outputs.std() + 1e-12
    return Linear(weights / spread, float(-outputs.mean() / spread))
