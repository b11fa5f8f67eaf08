"""BLEU-4 by sacrebleu, from each story's counts. They add up to those of the corpus."""

from collections.abc import Sequence
from functools import cache

from sacrebleu.metrics import BLEU

from ensue.corpora.languages import primary_language, two_letter_code

# sacrebleu's choices for Japanese and Korean need MeCab.
_TOKENIZERS = {"zh": "zh", **dict.fromkeys(("ja", "th", "lo", "km", "my"), "char")}


def bleu_counts(ending: str, right: str, language: str) -> list[int]:
    """Return both lengths, the matching n-grams of each order, and all n-grams of each order."""
    score = _metric(language).corpus_score([ending], [[right]])
    return [score.sys_len, score.ref_len, *score.counts, *score.totals]


def bleu(counts: Sequence[float], of_sentence: bool = False) -> float:
    """A sentence's score leaves out the orders that it is too short for, as sacrebleu's does."""
    length, right_length, *ngrams = map(round, counts)
    return float(
        BLEU.compute_bleu(ngrams[:4], ngrams[4:], length, right_length, "exp", None, of_sentence).score
    )


def signature(language: str) -> str:
    # Only once it has seen references does sacrebleu know how many there are.
    bleu_counts("", "", language)
    return f"sacrebleu corpus BLEU-4, {_metric(language).get_signature()}"


@cache
def _metric(language: str) -> BLEU:
    return BLEU(tokenize=_TOKENIZERS.get(two_letter_code(language) or primary_language(language), "13a"))
