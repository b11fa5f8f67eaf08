"""Telling users how many of their texts were cut at a token limit."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

logger = logging.getLogger(__name__)

# By what the texts are and their limit, whether each one is cut. A text is known by its hash.
_texts: ContextVar[defaultdict[tuple[str, int, str], dict[int, bool]]] = ContextVar("texts")


@contextmanager
def counting_cuts() -> Iterator[None]:
    """Warn once, when the outermost of these blocks ends, however often a text was tokenised in it."""
    if _texts.get(None) is not None:
        yield
        return
    token = _texts.set(defaultdict(dict))
    try:
        yield
        texts = _texts.get()
    finally:
        _texts.reset(token)
    for (name, limit, setting), cuts in texts.items():
        if count := sum(cuts.values()):
            logger.warning("%d of %d %s were cut to %d tokens (%s).", count, len(cuts), name, limit, setting)


def note_cuts(name: str, lengths: Mapping[str, int], limit: int, setting: str) -> None:
    """`lengths` has each text's number of tokens."""
    with counting_cuts():
        _texts.get()[name, limit, setting] |= {hash(text): size > limit for text, size in lengths.items()}
