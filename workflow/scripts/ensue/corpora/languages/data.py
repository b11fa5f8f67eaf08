"""What is particular to a language: its data file, a study's additions to it, and what CLDR knows."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from langcodes import Language, tag_is_valid

from ensue.corpora.languages import primary_language, two_letter_code
from ensue.errors import EnsueError
from ensue.records.repeated_keys import refuse_repeated_keys

OWN_FOLDER = Path("languages")
_BUNDLED = Path(__file__).parent
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# Characters in a usual sentence, where one character says more than a letter does.
_SENTENCE_LENGTHS = {"Hans": 35, "Hant": 35, "Hani": 35, "Jpan": 45, "Kore": 55}
_WITHOUT_FULL_STOPS = ("Thai", "Laoo")

Words = frozenset[str]


@dataclass(frozen=True)
class Vocabulary:
    """Words that are not part of the text proper. Those of every language count, as tracks borrow them."""

    headings: Words = frozenset()
    sounds: Words = frozenset()
    sound_qualifiers: Words = frozenset()
    unheard: Words = frozenset()
    credits: Words = frozenset()
    subtitles: Words = frozenset()
    credited_work: Words = frozenset()
    by: Words = frozenset()
    roles: Words = frozenset()
    not_speakers: Words = frozenset()


@dataclass(frozen=True, eq=False)
class LanguageData:
    """The fields, and those of `vocabulary`, are the keys that docs/reference/languages.md describes.

    `templates` has an entry for each file, and later ones take precedence.
    """

    vocabulary: Vocabulary
    script: str = "Latn"
    full_stops: bool = True
    sentence_length: int = 100
    ordinal_dot: bool = False
    abbreviations: Words = frozenset()
    number_abbreviations: Words = frozenset()
    ambiguous_abbreviations: Words = frozenset()
    everyday_words: Words = frozenset()
    openers: Words = frozenset()
    continuations: Words = frozenset()
    speech_verbs: Words = frozenset()
    templates: tuple[Mapping[str, Any], ...] = ()


_VOCABULARY = [field.name for field in fields(Vocabulary)]
_KEYS = {field.name: type(field.default) for field in (*fields(LanguageData)[1:], *fields(Vocabulary))}
_FORMS = {
    frozenset: (list, 'a list of words, with quotes around any such as "no" or "1"'),
    tuple: (dict, 'a mapping of names to patterns, as in nowrap: "{1}"'),
    bool: (bool, "true or false"),
    int: (int, "a number above 0"),
    str: (str, "a script's code, such as Latn or Cyrl"),
}


def language_data(code: str) -> LanguageData:
    return _merged(code, tuple(map(_content, [*bundled_files(code), *own_files(code)])))


def bundled_files(code: str) -> list[Path]:
    return [_BUNDLED / "all.yaml", *_files(_BUNDLED, code)]


def own_files(code: str) -> list[Path]:
    """A study's own files for the language. They are a job's inputs, so that an edit makes it stale."""
    return _files(OWN_FOLDER, code)


def has_file(code: str) -> bool:
    return bool(_files(_BUNDLED, code) or own_files(code))


@cache
def bundled_vocabulary() -> Vocabulary:
    layers = [_parsed(*_content(file)) for file in sorted(_BUNDLED.glob("*.yaml"))]
    return _extended(Vocabulary(), layers)


@cache
def number_separators(code: str) -> tuple[str, str]:
    """Return what separates thousands, and the decimal mark."""
    locale = _cldr(code)
    symbols = locale.number_symbols["latn"] if locale else {"group": "", "decimal": "."}
    return re.sub(r"\s", " ", symbols["group"]), symbols["decimal"]


def _files(folder: Path, code: str) -> list[Path]:
    """`pt-BR` has `pt.yaml`, and then `pt-BR.yaml`."""
    names = [two_letter_code(code) or "", primary_language(code), code.lower().replace("_", "-")]
    files = {
        file.stem.lower().replace("_", "-"): file
        for file in sorted(folder.glob("*.y*ml"))
        if file.suffix in (".yaml", ".yml")
    }
    return [files[name] for name in dict.fromkeys(names) if name in files and name != "all"]


def _content(file: Path) -> tuple[str, bytes]:
    try:
        return str(file), file.read_bytes()
    except OSError as error:
        raise EnsueError(f"Could not read {file}: {error.strerror}.") from error


@cache
def _merged(code: str, files: tuple[tuple[str, bytes], ...]) -> LanguageData:
    layers = [_parsed(*file) for file in files]
    given = {key: value for layer in layers for key, value in layer.items() if _KEYS[key] in (str, bool, int)}
    script = given.get("script") or likely_script(code)
    locale = _cldr(code)
    data = LanguageData(
        _extended(bundled_vocabulary(), layers),
        script,
        full_stops=script not in _WITHOUT_FULL_STOPS,
        sentence_length=_SENTENCE_LENGTHS.get(script, LanguageData.sentence_length),
        # A language that writes "13. Mai" writes its other ordinals so too.
        ordinal_dot=bool(locale and "d." in locale.date_formats["long"].pattern),
        templates=tuple(layer.get("templates", {}) for layer in layers),
    )
    lists = [key for key, kind in _KEYS.items() if kind is frozenset and key not in _VOCABULARY]
    words: dict[str, Any] = {
        key: frozenset(word for layer in layers for word in layer.get(key, ())) for key in lists
    }
    return replace(data, **(given | words))


def _extended(vocabulary: Vocabulary, layers: Iterable[Mapping[str, Any]]) -> Vocabulary:
    words = dict(vars(vocabulary))
    for layer in layers:
        words = {key: known | {word.lower() for word in layer.get(key, ())} for key, known in words.items()}
    return Vocabulary(**words)


@cache
def _parsed(name: str, content: bytes) -> Mapping[str, Any]:
    try:
        if not name.startswith(str(_BUNDLED)):  # That is slow, and a test does it for the bundled files.
            refuse_repeated_keys(content, name)
        layer = yaml.load(content, _LOADER) or {}
    except yaml.YAMLError as error:
        raise EnsueError(f"{name} is not YAML in UTF-8: {error}") from error
    if not isinstance(layer, dict):
        raise EnsueError(f"{name} must hold keys and their values, as in abbreviations: [Dk, Bw].")
    for key, value in layer.items():
        if key not in _KEYS:
            raise EnsueError(f"{name}: unknown key '{key}'. The keys are {', '.join(_KEYS)}.")
        kind, form = _FORMS[_KEYS[key]]
        if value is not None and not (type(value) is kind and _is_valid(value)):
            raise EnsueError(f"{name}: '{key}' must be {form}, not {str(value)[:80]}.")
    return {key: value for key, value in layer.items() if value is not None}


def _is_valid(value: object) -> bool:
    if isinstance(value, list):
        return all(isinstance(word, str) and word.strip(". ") for word in value)
    if isinstance(value, str):
        return value.istitle() and len(value) == 4 and tag_is_valid(f"und-{value}")
    return type(value) is not int or value > 0


def likely_script(code: str) -> str:
    tag = next((each for each in (code, primary_language(code)) if tag_is_valid(each)), "und")
    return Language.get(tag).maximize().script or LanguageData.script


def _cldr(code: str) -> Any:
    from babel import Locale, localedata  # Planning does without it.

    language = two_letter_code(code) or primary_language(code)
    return Locale(language) if language.isalpha() and localedata.exists(language) else None
