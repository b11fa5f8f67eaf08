"""The table's patterns, such as `{1:day} {2:month} {3}`."""

import re
from collections.abc import Callable, Mapping, Sequence

from ensue.corpora.wikipedia.clean.conventions import Locale
from ensue.corpora.wikipedia.clean.quantities import superscript

_FILTERS: dict[str, Callable[[Locale, str], str | None]] = {
    "number": Locale.number,
    "day": Locale.day,
    "month": Locale.month,
    "date": Locale.date,
    "upper": lambda _, value: value.upper(),
    "power": lambda _, value: superscript(value),
}
_FIELD = re.compile(
    r"\{(?P<names>[^{}:=?]+)(?::(?P<filter>" + "|".join(_FILTERS) + r")|=(?P<equals>[^{}]*)|(?P<given>\?))?\}"
)


def is_valid(pattern: str) -> bool:
    return not pattern.startswith("@") and not re.search(r"[{}]", _FIELD.sub("", pattern))


def fill(patterns: Sequence[str], arguments: Mapping[str, str], locale: Locale) -> str | None:
    """Fill in the first pattern whose fields all have a value."""
    for pattern in patterns:
        values = {field[0]: _value(field, arguments, locale) for field in _FIELD.finditer(pattern)}
        if None not in values.values():
            break
    else:
        return None
    return _FIELD.sub(lambda field: values[field[0]] or "", pattern)


def _value(field: re.Match[str], arguments: Mapping[str, str], locale: Locale) -> str | None:
    value = next((arguments[name] for name in field["names"].split("|") if name in arguments), None)
    if field["equals"] is not None:
        return "" if (value or "") == field["equals"] else None
    if value is None:
        return None
    if field["given"]:
        return ""
    return _FILTERS[field["filter"]](locale, value) if field["filter"] else value
