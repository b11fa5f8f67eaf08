"""The length of a text, which every table of rated texts has as its baseline."""

from collections.abc import Sequence

from ensue.errors import EnsueError
from ensue.models.scorer import Scorer
from ensue.models.scorers import Kind
from ensue.records.items import Item
from ensue.records.predictions import Scores

KIND: Kind = {"setup": "the number of words, as a baseline"}


class WordsScorer(Scorer):
    def score(self, items: Sequence[Item]) -> Scores:
        rated = [item.rated for item in items if item.rated]
        if len(rated) < len(items):
            raise EnsueError("The kind `words` is for rated texts. The audit has length for other data.")
        return [(float(each.words),) for each in rated]


SCORER = WordsScorer
