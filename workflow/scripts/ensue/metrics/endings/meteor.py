"""METEOR by NLTK, without its WordNet stage, which needs a download and knows only English."""

from functools import cache
from importlib.metadata import version
from types import SimpleNamespace

from nltk.stem.porter import PorterStemmer
from nltk.translate.meteor_score import single_meteor_score

from ensue.corpora.words import words

_STEMMERS = {True: SimpleNamespace(stem=cache(PorterStemmer().stem)), False: SimpleNamespace(stem=str)}
_NO_SYNONYMS = SimpleNamespace(synsets=lambda word: [])


def meteor(ending: str, right: str, stemmed: bool = False) -> float:
    score = single_meteor_score(words(right), words(ending), stemmer=_STEMMERS[stemmed], wordnet=_NO_SYNONYMS)
    return float(score)


def signature(stemmed: bool) -> str:
    return (
        f"NLTK {version('nltk')} single_meteor_score, mean over stories, alpha 0.9, beta 3, gamma 0.5, "
        f"exact{' and Porter stem' if stemmed else ''} matches, no synonyms"
    )
