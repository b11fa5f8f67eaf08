"""Saying in words how a job's settings differ from those in its record."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

SHOWN_CHARACTERS = 60
_ABSENT = object()


def first_difference(then: Any, now: Any, default: Any, result: str, path: Sequence[str] = ()) -> str:
    """Name the first setting of `result` that differs, or return no text. `path` has the keys so far."""
    if then == now or (then is _ABSENT and now == default):
        return ""
    if isinstance(then, dict) and isinstance(now, dict):
        defaults = default if isinstance(default, Mapping) else {}
        for key in {**now, **then}:
            old, new = then.get(key, _ABSENT), now.get(key, _ABSENT)
            if difference := first_difference(old, new, defaults.get(key, _ABSENT), result, [*path, key]):
                return difference
        return ""
    if isinstance(then, list) and isinstance(now, list) and any(isinstance(x, dict) for x in [*then, *now]):
        for old, new in zip(then, now, strict=False):
            if difference := first_difference(old, new, _ABSENT, result, path):
                return difference
        return f"the {path[-1]} of {result} have changed"
    if "checksums" in path:
        return _file_change(path[-1], then, now)
    # The outermost key, such as `settings` or `spec`, means nothing to a user.
    inner_keys = path[1:] or path
    was, becomes = _shown(then, now)
    return f"the setting {'.'.join(inner_keys[-2:])} of {result} was {was}, and is now {becomes}"


def _file_change(name: str, then: Any, now: Any) -> str:
    if then is _ABSENT:
        return f"{name} is new"
    if now is _ABSENT:
        return f"{name} was removed"
    return f"{name} has changed"


def _shown(then: Any, now: Any) -> tuple[str, str]:
    """Long values are shown from near the place where they differ."""
    old, new = ("not set" if value is _ABSENT else repr(value) for value in (then, now))
    if max(len(old), len(new)) <= SHOWN_CHARACTERS:
        return old, new
    differing = (at for at, (one, other) in enumerate(zip_longest(old, new)) if one != other)
    start = max(0, next(differing, 0) - SHOWN_CHARACTERS // 3)
    return _excerpt(old, start), _excerpt(new, start)


def _excerpt(text: str, start: int) -> str:
    end = start + SHOWN_CHARACTERS
    before = "…" if start > 0 else ""
    after = "…" if len(text) > end else ""
    return before + text[start:end] + after
