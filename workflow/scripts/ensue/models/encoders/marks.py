"""A text's own tokens, and the special ones that a tokenizer puts around them."""

from collections.abc import Sequence
from typing import Any

Ids = tuple[int, ...]


def text_ids(tokenizer: Any, texts: Sequence[str]) -> list[Ids]:
    """A user's "[SEP]" is text, and not a mark."""
    found = tokenizer(list(texts), add_special_tokens=False, split_special_tokens=True)
    return list(map(tuple, found["input_ids"]))


def marks_around(tokenizer: Any) -> tuple[Ids, Ids]:
    """The tokens that open a lone text, and those that close it."""
    [bare] = text_ids(tokenizer, ["a"])
    marked = tuple(tokenizer("a")["input_ids"])
    start = marked.index(bare[0])
    return marked[:start], marked[start + len(bare) :]
