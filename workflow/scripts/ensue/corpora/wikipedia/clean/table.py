"""A language's table of templates: those of its data files, and the user's additions."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from ensue.corpora.languages.data import language_data, number_separators
from ensue.corpora.wikipedia.clean import patterns, quantities
from ensue.corpora.wikipedia.clean.boundaries import Cues
from ensue.corpora.wikipedia.clean.conventions import Locale
from ensue.errors import EnsueError
from ensue.records.repeated_keys import refuse_repeated_keys

Rule = tuple[str, ...]

_KINDS = ("@aside", "@block", "@disambiguation", "@title", *quantities.RULES)
_LOCALE_SETTINGS = {
    "_thousands": str,
    "_decimal": str,
    "_months": list,
    "_first_day": str,
    "_date_order": str,
    "_units": dict,
}
_WORD_LISTS = ("_files", "_categories", "_openers", "_abbreviations")
_SETTINGS = _LOCALE_SETTINGS | dict.fromkeys(_WORD_LISTS, list)


@dataclass(frozen=True)
class Table:
    """`files` and `categories` are other names of those namespaces, which a dump does not list."""

    names: Mapping[str, Rule]
    families: tuple[tuple[re.Pattern[str], Rule], ...]
    locale: Locale
    files: tuple[str, ...]
    categories: tuple[str, ...]
    cues: Cues
    script: str = "Latn"

    def rule(self, name: str) -> Rule:
        """Return what to do with a template; an empty rule means that it is unknown."""
        name = normalise(name)
        if name in self.names:
            return self.names[name]
        return next((rule for family, rule in self.families if family.fullmatch(name)), ())


def normalise(name: str) -> str:
    return " ".join(name.replace("_", " ").lower().split())


def load_table(
    language: str, additions: Mapping[str, Any] | str | Path | None = None, abbreviations: Iterable[str] = ()
) -> Table:
    """`additions` is a mapping shaped like the `templates` of a language's file, or a YAML file with one."""
    names: dict[str, Rule] = {}
    families: list[tuple[re.Pattern[str], Rule]] = []
    data = language_data(language)
    settings: dict[str, Any] = {"_units": {}, **{key: [] for key in _WORD_LISTS}}
    settings["_thousands"], settings["_decimal"] = number_separators(language)
    for layer in (*data.templates, _users(additions)):
        for key, value in ((str(key), value) for key, value in layer.items()):
            if key.startswith("_"):
                _check_setting(key, value)
                if key in _WORD_LISTS:
                    value = settings[key] + value
                settings[key] = settings[key] | value if key == "_units" else value
            elif len(key) > 2 and key[0] == key[-1] == "/":
                families.insert(0, (_family(key), _rule(key, value)))
            else:
                names |= dict.fromkeys(map(normalise, key.split("|")), _rule(key, value))
    locale = Locale(**{key[1:]: settings[key] for key in _LOCALE_SETTINGS if key in settings})
    files, categories = (tuple(map(normalise, settings[key])) for key in ("_files", "_categories"))
    stems = {
        word.strip().removesuffix(".")
        for word in (*settings["_abbreviations"], *data.abbreviations, *abbreviations)
    }
    cues = Cues(data.openers | frozenset(settings["_openers"]), frozenset(stems))
    return Table(names, tuple(families), locale, files, categories, cues, data.script)


def _users(additions: Any) -> Mapping[Any, Any]:
    if isinstance(additions, str | Path):
        try:
            refuse_repeated_keys(text := Path(additions).read_bytes(), str(additions))
            additions = yaml.safe_load(text)
        except (OSError, yaml.YAMLError) as error:
            raise EnsueError(f"Could not read the templates in {additions}: {error}") from error
    if additions and not isinstance(additions, Mapping):
        raise EnsueError('`templates` must map names to patterns, as in nowrap: "{1}".')
    return additions or {}


def _check_setting(key: str, value: Any) -> None:
    if key not in _SETTINGS:
        raise EnsueError(f"templates: unknown setting '{key}'. Choose from {', '.join(_SETTINGS)}.")
    members = value.values() if isinstance(value, dict) else value
    if not isinstance(value, _SETTINGS[key]) or not all(isinstance(member, str) for member in members):
        raise EnsueError(f"templates: '{key}' must be a {_SETTINGS[key].__name__} of text, not {value!r}.")
    if key == "_date_order" and re.search(r"[{}]", re.sub(r"\{(day|month|year)\}", "", str(value))):
        raise EnsueError("templates: the fields of '_date_order' are {day}, {month} and {year}.")


def _family(key: str) -> re.Pattern[str]:
    try:
        return re.compile(key[1:-1], re.IGNORECASE)
    except re.error as error:
        raise EnsueError(f"templates: '{key}' is not a regular expression: {error}.") from error


def _rule(key: str, value: Any) -> Rule:
    rule: Rule
    if value is None:
        rule = ()
    elif isinstance(value, list | tuple):
        rule = tuple(value)
    else:
        rule = (value,)
    if value not in _KINDS and not all(isinstance(part, str) and patterns.is_valid(part) for part in rule):
        raise EnsueError(
            f"templates: {value!r} is no rule for '{key}'. Give a pattern in quotes, such as \"{{1}}\", "
            f"a list of patterns, or one of {', '.join(_KINDS)}."
        )
    return rule
