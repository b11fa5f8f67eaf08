"""How often words, word sequences and names occur."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from ensue.corpora.words import words
from ensue.metrics.tagging import entities
from ensue.records.tagged import Tagged


def ranked(counts: Counter[str], top: int) -> list[tuple[str, int]]:
    """Ties go by spelling, so that the order of the stories does not matter."""
    return sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))[:top]


def ngram_counts(sentences: Iterable[str], size: int) -> Counter[str]:
    """Count runs of lower-cased words within a sentence. A hyphen parts words, as in the paper."""
    counts: Counter[str] = Counter()
    for sentence in sentences:
        found = words(sentence)
        counts.update(" ".join(found[at : at + size]) for at in range(len(found) - size + 1))
    return counts


def word_counts(sentences: Iterable[Tagged], tags: Collection[str]) -> Counter[str]:
    pairs = (pair for sentence in sentences for pair in zip(sentence.words, sentence.tags, strict=True))
    return Counter(word.lower() for word, tag in pairs if tag in tags)


def entity_counts(sentences: Iterable[Tagged], types: Collection[str]) -> Counter[str]:
    """Names that differ only in case count together, under their commonest spelling."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for kind, start, end in entities(sentence.tags):
            if kind in types:
                name = " ".join(sentence.words[start:end])
                spellings[name.casefold()][name] += 1
    return Counter({ranked(counts, 1)[0][0]: counts.total() for counts in spellings.values()})
