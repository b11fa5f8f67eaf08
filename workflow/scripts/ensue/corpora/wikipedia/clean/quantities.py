"""Templates whose arguments vary too much for a pattern: measurements and chemical formulas."""

import re
from collections.abc import Callable, Mapping

from ensue.corpora.wikipedia.clean.conventions import Locale

SUPERSCRIPTS = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
SUBSCRIPTS = str.maketrans("0123456789+-−–", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋")

_VALUE = re.compile(r"[-+−]?\.?\d[\d.,\s]*")
_RANGES = {word: f" {word} " for word in ("to", "and", "or", "by", "a", "à", "e", "et", "y", "o", "ou", "±")}
_RANGES |= {"-": "–", "–": "–", "x": " × ", "×": " × ", "+/-": " ± ", "to(-)": " to ", "and(-)": " and "}


def superscript(value: str) -> str | None:
    return value.translate(SUPERSCRIPTS) if re.fullmatch(r"[-+−–]?\d+", value) else None


def convert(arguments: Mapping[str, str], locale: Locale) -> str | None:
    """Render `5|to|8|m|ft` as "5 to 8 m": the measurement as given, without its conversion."""
    adds_words = arguments.get("adj") in ("mid", "pre")
    if adds_words or arguments.get("disp", "b") not in ("b", "or", "flip", "comma", "sqbr"):
        return None
    rest = _positional(arguments)
    parts: list[str] = []
    # A second round reads the inches of `6|ft|2|in`.
    while len(rest) > 1 and _VALUE.fullmatch(rest[0]):
        amount, rest = _amount(rest, locale)
        if not rest or rest[0] not in locale.units:
            return None
        singular, _, plural = locale.units[rest.pop(0)].partition("|")
        is_singular = amount == "1" or arguments.get("adj", arguments.get("sing")) == "on"
        parts.append(f"{amount} {singular if is_singular else plural or singular}")
    return " ".join(parts) or None


def quantity(arguments: Mapping[str, str], locale: Locale) -> str | None:
    """Render `640|m`, `640|u=m`, `5|à=8|m`, `12|k|B`, `3|km|2` and `1.5|e=6|u=m`."""
    if "1" not in arguments or not arguments.keys().isdisjoint({"p", "s", "end", "up", "upl", "fraction"}):
        return None
    amount, units = _amount(_positional(arguments), locale)
    for word in sorted(arguments.keys() & _RANGES.keys() - {"e"}):
        amount += _RANGES[word] + locale.number(arguments[word])
    if "e" in arguments:
        if not (power := superscript(arguments["e"])):
            return None
        amount += f" × 10{power}"
    if units and _VALUE.fullmatch(units[0]):  # An uncertainty.
        return None
    if len(units) == 2 and re.fullmatch(r"[-kMGTPcdhmμµnpf]", units[0]) and not superscript(units[1]):
        units = [units[0].strip("-") + units[1]]
    units += [arguments[key] for key in ("u", "ul") if key in arguments]
    return amount + "".join(superscript(unit) or f" {_symbol(unit)}" for unit in units)


def chemical(arguments: Mapping[str, str], locale: Locale) -> str | None:
    """Render `H|2|O`."""
    formula = "".join(_positional(arguments))
    return formula.translate(SUBSCRIPTS) if re.fullmatch(r"[A-Za-z0-9()]+", formula) else None


def _positional(arguments: Mapping[str, str]) -> list[str]:
    return [arguments[str(number)] for number in range(1, len(arguments) + 9) if str(number) in arguments]


def _amount(values: list[str], locale: Locale) -> tuple[str, list[str]]:
    # The first value may hold its unit too, as in `25000 emplois`.
    number, space, words = values[0].partition(" ")
    amount, rest = locale.number(number) + space + words, values[1:]
    while len(rest) > 1 and rest[0] in _RANGES and _VALUE.fullmatch(rest[1]):
        amount, rest = amount + _RANGES[rest[0]] + locale.number(rest[1]), rest[2:]
    return amount, rest


def _symbol(unit: str) -> str:
    return re.sub(r"(?<=m)[23]\b", lambda power: power[0].translate(SUPERSCRIPTS), unit)


RULES: dict[str, Callable[[Mapping[str, str], Locale], str | None]] = {
    "@convert": convert,
    "@quantity": quantity,
    "@chemical": chemical,
}
