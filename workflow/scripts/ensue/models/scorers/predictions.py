"""Answers that another program gave, read from a file or from a column of rated texts."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NotRequired, TypedDict

from ensue.corpora.answers import Exported, in_order, read_answers
from ensue.corpora.text_scores import USUAL_COLUMN, scores_in_column, scores_in_file
from ensue.datasets.stories.files import shuffle_candidates
from ensue.errors import EnsueError
from ensue.models.scorer import Scorer
from ensue.models.scorers import Kind
from ensue.records.items import Item, read_items
from ensue.records.predictions import Scores

KIND: Kind = {
    "setup": "answers from a file",
    "needs": ["answers"],
    "access": ["files"],
    "settings": {"files": {}, "column": {}, "measure": {"enum": ["plain", "acc_norm"], "default": "plain"}},
    "when": {"column": {"setup": "scores from the column '{column}'"}},
    "rules": [{"if": {"not": {"required": ["column"]}}, "then": {"required": ["files"]}}],
}


class PredictionsSettings(TypedDict):
    measure: str
    column: NotRequired[str]


class PredictionsScorer(Scorer):
    """The file answers the items as they were `listed` to the user, or as an export shows them."""

    reads_following = True
    reads_texts = True
    settings: PredictionsSettings

    def score(self, items: Sequence[Item]) -> Scores:
        if not self.assets.answers:
            raise EnsueError("This run is a file of answers, and cannot score other items.")
        if items and items[0].rated:
            read = scores_in_column if self.access.get("is_listing") else scores_in_file
            scores = read(self.assets.answers[0], self.settings.get("column", USUAL_COLUMN), items)
            return [(score,) for score in scores]
        listed, by_text = read_items(*self.assets.listed), defaultdict(list)
        for each in listed:
            by_text[_text(each)].append(each)
        # Splitting a folder renames the ids that two writers share.
        alike = (by_text[_text(item)] for item in items)
        originals = [
            min(own, key=lambda each: each.id != item.id) for item, own in zip(items, alike, strict=True)
        ]
        ids, per_character = [each.id for each in originals], self.settings["measure"] == "acc_norm"
        exported = Exported(
            {each.id: shuffle_candidates(each) for each in listed},
            {item.id: id for item, id in zip(items, ids, strict=True)},
        )
        answers = read_answers(self.assets.answers[0], listed, ids, per_character, exported)
        return [
            in_order(answers[original.id], original, item)
            for item, original in zip(items, originals, strict=True)
        ]


def _text(item: Item) -> Hashable:
    return item.whole_context, frozenset(zip(item.candidates, item.labels, strict=True))


SCORER = PredictionsScorer
