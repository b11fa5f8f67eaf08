"""Which texts and sentences can go into a dataset."""

from collections import Counter

from ensue.corpora.drops import drop
from ensue.corpora.plain_text import LOST, count_sentence_ends

# Ten times an average sentence: this much text in one piece has lost its punctuation.
LONGEST_SENTENCE = 1200


def has_sentences(text: str, drops: Counter[str], needs_punctuation: bool = True) -> bool:
    """Tell whether a whole document can be split. Automatic captions often have no punctuation."""
    if not any(map(str.isalnum, text)):
        drop(drops, "document without words", text, 0)
    elif needs_punctuation and count_sentence_ends(text) * LONGEST_SENTENCE / 2 < len(text):
        drop(drops, "document without punctuation", text)
    else:
        return True
    return False


def usable_sentences(sentences: list[str], drops: Counter[str]) -> list[str | None]:
    """Put None for each sentence that is dropped. Stray punctuation is no sentence, and leaves no gap."""
    kept: list[str | None] = []
    for sentence in sentences:
        if LOST in sentence or len(sentence) > LONGEST_SENTENCE:
            kept.append(None)
            if sentence != LOST:
                drop(
                    drops,
                    "sentence with words missing" if LOST in sentence else "overlong sentence",
                    sentence,
                )
        elif any(map(str.isalnum, sentence)):
            kept.append(sentence)
    return kept
