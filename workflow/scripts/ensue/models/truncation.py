"""Telling users how many of their texts were cut at a token limit."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

logger = logging.getLogger(__name__)

# For each kind of text and limit, this maps the hash of each text to whether it was cut.
_texts: ContextVar[defaultdict[tuple[str, str], dict[int, bool]]] = ContextVar("texts")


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
    for (name, how), cuts in texts.items():
        if count := sum(cuts.values()):
            logger.warning("%d of %d %s were cut %s.", count, len(cuts), name, how)


def note_cuts(name: str, lengths: Mapping[str, int], limit: int, setting: str) -> None:
    """`lengths` has each text's number of tokens."""
    with counting_cuts():
        for text, length in lengths.items():
            _note(name, f"to {limit} tokens ({setting})", text, length > limit)


def note_kept(role: str, text: str, length: int, kept: int, limit: int | None) -> None:
    """Of a context's or candidate's `length` tokens, `kept` are read. `limit` is its setting's value.

    Call this within `counting_cuts`.
    """
    is_at_limit = kept == limit
    if limit is not None:
        _note(f"{role}s", f"to {limit} tokens ({role}_tokens)", text, kept < length and is_at_limit)
    _note(f"{role}s", "to fit the model", text, kept < length and not is_at_limit)


def _note(name: str, how: str, text: str, is_cut: bool) -> None:
    cuts = _texts.get()[name, how]
    cuts[hash(text)] = is_cut or cuts.get(hash(text), False)
