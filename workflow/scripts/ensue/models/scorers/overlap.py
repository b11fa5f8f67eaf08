"""The candidate that shares most words with its context."""

from collections.abc import Sequence

from rouge_score.rouge_scorer import RougeScorer

from ensue.corpora.words import words
from ensue.models.pairs import distinct_pairs, scores_by_item
from ensue.models.scorer import Scorer
from ensue.models.scorers import Kind
from ensue.records.items import Item
from ensue.records.predictions import Scores

KIND: Kind = {"setup": "ROUGE-1 overlap", "compares": True}


class _AnyScript:
    """rouge-score's own tokenizer keeps only a to z and digits."""

    def tokenize(self, text: str) -> list[str]:
        return words(text)


class OverlapScorer(Scorer):
    reads_following = True

    def score(self, items: Sequence[Item]) -> Scores:
        rouge = RougeScorer(["rouge1"], tokenizer=_AnyScript())
        pairs = distinct_pairs(items)
        return scores_by_item(
            items,
            (rouge.score(" ".join(pair.whole_context), pair.candidate)["rouge1"].fmeasure for pair in pairs),
        )


SCORER = OverlapScorer
