"""Which texts and sentences can go into a dataset."""

from collections import Counter

import regex

from ensue.corpora.plain_text import LOST, SENTENCE_END

# Ten times an average sentence: this much text in one piece has lost its punctuation.
LONGEST_SENTENCE = 1200

_END = regex.compile(rf"{SENTENCE_END}(?!\w)|[。！？]")


def has_sentences(text: str, drops: Counter[str]) -> bool:
    """Tell whether a whole document can be split. Automatic captions often have no punctuation."""
    if not any(map(str.isalnum, text)):
        drops["document without words"] += 1
    elif len(_END.findall(text)) * LONGEST_SENTENCE / 2 < len(text):
        drops["document without punctuation"] += 1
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
                drops["sentence with words missing" if LOST in sentence else "overlong sentence"] += 1
        elif any(map(str.isalnum, sentence)):
            kept.append(sentence)
    return kept
