"""ROUGE by rouge-score, with a tokenizer for any script."""

from functools import cache
from importlib.metadata import version

from nltk.stem.porter import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer

from ensue.corpora.words import words

_stem = cache(PorterStemmer().stem)


class _Tokenizer:
    """rouge-score's tokenizer keeps only a to z and digits. On such text, both give the same words."""

    def __init__(self, stemmed: bool) -> None:
        self.stemmed = stemmed

    def tokenize(self, text: str) -> list[str]:
        return [_stem(word) if self.stemmed and len(word) > 3 else word for word in words(text)]


def rouge(ending: str, right: str, kind: str = "rougeL", stemmed: bool = False) -> float:
    return float(RougeScorer([kind], tokenizer=_Tokenizer(stemmed)).score(right, ending)[kind].fmeasure)


def signature(stemmed: bool) -> str:
    stemmer = "Porter stemmer" if stemmed else "no stemmer"
    return (
        f"rouge-score {version('rouge-score')}, mean ROUGE-L F1, lower-cased words of any script, {stemmer}"
    )
