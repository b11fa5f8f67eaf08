"""How much a sentence says again what the text has said."""

from collections import deque
from collections.abc import Sequence

from ensue.corpora.words import words

PHRASE_WORDS = 3
# A longer text has more earlier sentences to meet by chance, so only the nearest ones count.
RECENT_SENTENCES = 8


def are_copies(sentences: Sequence[str]) -> list[bool]:
    """For each sentence, whether an earlier one has the same words, whatever its case and punctuation."""
    seen, copies = set(), []
    for sentence in sentences:
        wording = tuple(words(sentence))
        copies.append(wording in seen)
        seen.add(wording)
    return copies


def repeated_shares(sentences: Sequence[str]) -> list[float]:
    """For each sentence, the share of its phrases that stand earlier in it or in the recent sentences."""
    recent: deque[set[tuple[str, ...]]] = deque(maxlen=RECENT_SENTENCES)
    shares = []
    for sentence in sentences:
        own = words(sentence)
        phrases = [tuple(own[at : at + PHRASE_WORDS]) for at in range(len(own) - PHRASE_WORDS + 1)]
        new = set(phrases).difference(*recent)
        shares.append(1 - len(new) / len(phrases) if phrases else 0.0)
        recent.append(set(phrases))
    return shares
