"""From a text's sentences to a score for each of them, and for the whole."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ensue.corpora.words import words
from ensue.errors import EnsueError
from ensue.models.coherence.heads import Heads
from ensue.models.coherence.repetition import are_copies, repeated_shares
from ensue.models.coherence.spelling import plain_spelling
from ensue.models.coherence.states import SentenceStates, TextEncoder
from ensue.models.features import Matrix

# What order, relevance, wording and the share of repeated phrases count. These few round numbers are all
# that people's ratings had a part in: they were chosen on development data. See docs/guides/coherence.md.
CUE_WEIGHTS = np.array([0.3, 0.15, 0.45, -5.0])
# A usual sentence of an undamaged text then scores about 0.75.
USUAL_LOGIT = 1.2
# The features that come before the mean states: a sentence's score, its cues and its length.
SINGLE_FEATURES = len(CUE_WEIGHTS) + 2


@dataclass(frozen=True)
class Analysis:
    """Each array has a row for each sentence. One that `says_nothing` is a copy, or has no words.

    `lengths` are in tokens, `cues` are those of CUE_WEIGHTS, and `states` are the sentences' mean states.
    """

    sentences: list[str]
    lengths: Matrix
    says_nothing: Matrix
    cues: Matrix
    states: Matrix

    @property
    def sentence_scores(self) -> Matrix:
        """From 0 to 1. A copy scores 0, so repeating a sentence can only lower the text's score."""
        return np.where(self.says_nothing, 0.0, expit(self.cues @ CUE_WEIGHTS + USUAL_LOGIT))

    @property
    def score(self) -> float:
        return float(self.mean(self.sentence_scores))

    @property
    def features(self) -> Matrix:
        """What a head that learns from ratings reads of each sentence."""
        return np.column_stack([self.sentence_scores, self.cues, np.log(self.lengths), self.states])

    def mean(self, by_sentence: Matrix) -> Matrix:
        """A sentence counts by its length, so that it matters little where the splitter has cut."""
        return np.asarray(np.average(by_sentence, axis=0, weights=self.lengths))


class _Text(NamedTuple):
    """The encoder reads only the `distinct` sentences, which are those of `spelt` that are no copies."""

    sentences: list[str]
    spelt: list[str]
    is_copy: list[bool]
    distinct: list[str]


class Measure:
    def __init__(self, encoder: TextEncoder, heads: Heads) -> None:
        self._encoder, self._heads = encoder, heads

    def analyse(self, texts: Iterable[tuple[Sequence[str], str]]) -> Iterator[Analysis]:
        """Each text is given as its sentences, and the name that an error calls it by."""
        prepared = [_prepared(sentences, name) for sentences, name in texts]
        encoded = self._encoder.of_texts(text.distinct for text in prepared)
        for text in prepared:
            yield self._analysis(text, islice(encoded, len(text.distinct)))

    def _analysis(self, text: _Text, encoded: Iterable[SentenceStates]) -> Analysis:
        sentences, spelt, is_copy, distinct = text
        lengths, cues, means = [], [], []
        repeated = repeated_shares(distinct)
        for position, (states, _) in enumerate(encoded):
            self._check_width(states)
            lengths.append(len(states))
            cues.append([*self._heads.cues(states, position), repeated[position]])
            means.append(states.mean(axis=0).ravel())
        # The first sentence has nothing to follow. An excerpt often opens in mid-thought, and a penalty for
        # that would weigh less in a longer excerpt, and so reward length.
        cues[0][0] = 0.0
        row_of = {tuple(words(sentence)): row for row, sentence in enumerate(distinct)}
        rows = [row_of[tuple(words(sentence))] for sentence in spelt]
        all_cues = np.array(cues)[rows]
        all_cues[is_copy, -1] = 1.0
        says_nothing = [copy or not words(sentence) for sentence, copy in zip(spelt, is_copy, strict=True)]
        return Analysis(
            sentences, np.array(lengths)[rows], np.array(says_nothing), all_cues, np.array(means)[rows]
        )

    def _check_width(self, states: Matrix) -> None:
        if states[0].size != len(self._heads.order.weights):
            raise EnsueError("The heads of the coherence measure were learnt on another encoder than this.")


def _prepared(sentences: Sequence[str], name: str) -> _Text:
    if not "".join(sentences).strip():
        raise EnsueError(f"{name} is empty, so its coherence cannot be measured.")
    joined = _joined_strays(sentences)
    spelt = [plain_spelling(sentence) for sentence in joined]
    is_copy = are_copies(spelt)
    distinct = [sentence for sentence, copy in zip(spelt, is_copy, strict=True) if not copy]
    return _Text(joined, spelt, is_copy, distinct)


def _joined_strays(sentences: Sequence[str]) -> list[str]:
    """Stray punctuation, such as a closing quotation mark, joins the sentence beside it."""
    joined: list[str] = []
    for sentence in sentences:
        if joined and not (words(plain_spelling(sentence)) and words(plain_spelling(joined[-1]))):
            joined[-1] = f"{joined[-1]} {sentence}"
        else:
            joined.append(sentence)
    return joined
