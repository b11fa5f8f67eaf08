"""Taking out what a dataset's template adds to each context, such as XCOPA's "because" or an instruction.

A copy of the dataset's own file lacks those words, and a short item would not be found there with them.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

# An opening or an ending is a template's if it has this many letters, and so many contexts have it.
FEWEST_LETTERS, FEWEST_CONTEXTS, LEAST_SHARE = 4, 3, 0.25


def without_template(contexts: Sequence[tuple[bytes, ...]]) -> list[tuple[bytes, ...]]:
    """Each context is a tuple of folded sentences."""
    openings = _shared_starts({context[0] for context in contexts if context})
    endings = _shared_starts({context[-1][::-1] for context in contexts if context})
    bare = []
    for context in contexts:
        sentences = list(context)
        if sentences:
            opening, ending = openings.get(context[0], 0), endings.get(context[-1][::-1], 0)
            sentences[0] = sentences[0][opening:]
            sentences[-1] = sentences[-1][: max(0, len(sentences[-1]) - ending)]
        bare.append(tuple(filter(None, sentences)))
    return bare


def _shared_starts(sentences: Collection[bytes]) -> dict[bytes, int]:
    """For each sentence that starts as many others do, the length of that start."""
    needed = max(FEWEST_CONTEXTS, LEAST_SHARE * len(sentences))
    lengths: dict[bytes, int] = {}
    length, remaining = FEWEST_LETTERS, list(sentences)
    while remaining:
        by_start = defaultdict(list)
        for sentence in remaining:
            by_start[sentence[:length]].append(sentence)
        remaining = [each for alike in by_start.values() if len(alike) >= needed for each in alike]
        lengths |= dict.fromkeys(remaining, length)
        length += 1
    return lengths
