"""The length of a text, which every table of rated texts has as its baseline."""

from collections.abc import Sequence

from ensue.corpora.words import words
from ensue.errors import EnsueError
from ensue.models.scorer import Scorer
from ensue.models.scorers import Kind
from ensue.records.items import Item
from ensue.records.predictions import Scores
from ensue.tasks import GRADED

KIND: Kind = {"setup": "the number of words, as a baseline"}


class WordsScorer(Scorer):
    reads_texts = True

    def score(self, items: Sequence[Item]) -> Scores:
        if any(item.task != GRADED for item in items):
            raise EnsueError("The kind `words` is for rated texts. The audit has length for other data.")
        return [(float(len(words(item.candidates[0]))),) for item in items]


SCORER = WordsScorer
