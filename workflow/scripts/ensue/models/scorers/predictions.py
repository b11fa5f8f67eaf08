"""Answers that another program gave, read from a file."""

from collections import defaultdict
from collections.abc import Sequence

from ensue.corpora.answers import read_answers
from ensue.errors import EnsueError
from ensue.models.scorer import Scorer
from ensue.models.scorers import Kind
from ensue.records.items import Item, read_items
from ensue.records.predictions import Scores

KIND: Kind = {
    "setup": "answers from a file",
    "needs": ["answers"],
    "access": ["files"],
    "settings": {"files": {}, "measure": {"enum": ["plain", "acc_norm"], "default": "plain"}},
    "rules": [{"required": ["files"]}],
}


class PredictionsScorer(Scorer):
    """The file answers the items as they were `listed` to the user: not yet sampled, split or shuffled."""

    def score(self, items: Sequence[Item]) -> Scores:
        if not self.assets.answers:
            raise EnsueError("This run is a file of answers, and cannot score other items.")
        listed, by_text = read_items(*self.assets.listed), defaultdict(list)
        for each in listed:
            by_text[each.context, frozenset(each.candidates)].append(each)
        # Splitting a folder renames the ids that two writers share.
        alike = (by_text[item.context, frozenset(item.candidates)] for item in items)
        originals = [
            min(own, key=lambda each: each.id != item.id) for item, own in zip(items, alike, strict=True)
        ]
        ids, per_character = [each.id for each in originals], self.settings["measure"] == "acc_norm"
        answers = read_answers(self.assets.answers[0], listed, ids, per_character)
        return [
            _in_order(answers[original.id], original, item)
            for item, original in zip(items, originals, strict=True)
        ]


def _in_order(scores: Sequence[float], original: Item, item: Item) -> tuple[float, ...]:
    """Two equal endings are told apart by their labels."""
    by_candidate = dict(zip(zip(original.candidates, original.labels, strict=True), scores, strict=True))
    return tuple(by_candidate[each] for each in zip(item.candidates, item.labels, strict=True))


SCORER = PredictionsScorer
