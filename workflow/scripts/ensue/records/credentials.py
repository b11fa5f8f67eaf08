"""Recognising API keys and passwords in settings, to keep them out of files that are shared."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl

REMOVED = "REMOVED"
# Only the last word of a name counts, so `max_tokens` and `key_variable` are not taken for keys.
_SECRET_NAME = re.compile(
    r"(?:^|_)(?:(?:api|access|secret|auth)?(?:key|token)s?|secrets?|pass(?:word|wd|phrase)|pwd|credentials?"
    r"|auth|authori[sz]ation|authentication|bearer|cookie|signature|sig)$"
)
# A setting with such a name is a key only if its value looks like one: think of `eos_token`.
_AMBIGUOUS_NAME = re.compile(r"(?:^|_)(?:keys?|tokens?|signature|sig)$")
_CERTAIN_NAME = re.compile(r"(?:api|access|secret|auth|subscription|bearer|private)_?(?:key|token)$")
_KEY_CHARACTERS = r"[\w.~+/=!@$%^*-]"
# The forms that well-known services give their keys. File names are excluded, since that of Slovak data may
# start with sk- too.
_KNOWN_FORM = re.compile(
    r"(?<![\w/-])(?:sk-[\w-]{12,}|(?:hf|gsk|ghp|github_pat)_[A-Za-z0-9]{20}\w*|AIza[\w-]{30,}|AKIA[A-Z0-9]{16}"
    r"|eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]+)(?![\w/-]|\.[a-z])",
    re.ASCII,
)
_SCHEME = re.compile(rf"\b(?:Bearer|Basic) +({_KEY_CHARACTERS}+)")
_ADDRESS = re.compile(r"https?://(?:([^/\s@]*)@)?[^\s?\"']*(?:\?([^\s\"'#]*))?")
# NAME = VALUE as Python, YAML, JSON and the shell write it, a default of os.getenv, or "the key is VALUE".
_ASSIGNMENT = re.compile(
    rf"(?<![\w-])(?=([\w-]+)(?:[\"'\]]*(?:: str)? *[:=] *|[\"'], *| is )([\"']?)({_KEY_CHARACTERS}+))",
    re.ASCII,
)


def is_key(name: str, value: Any) -> bool:
    """Whether a setting holds a key, by its name or by the form of its value."""
    has_form = isinstance(value, str) and (_KNOWN_FORM.fullmatch(value) or _SCHEME.fullmatch(value))
    if has_form and _is_no_word(value.split()[-1]):
        return True
    words = _words(name)
    if not (_SECRET_NAME.search(words) and value) or isinstance(value, bool | Mapping):
        return False
    if _AMBIGUOUS_NAME.search(words) and not _CERTAIN_NAME.search(words):
        return any(map(_is_no_word, _texts(value)))
    return True


def looks_like_key(text: str) -> bool:
    """Whether a text could be a key. A placeholder such as EMPTY is not one, nor is a file's name."""
    if not re.fullmatch(rf"{_KEY_CHARACTERS}{{8,}}", text, re.ASCII) or re.search(r"\.[a-z]{2,7}$", text):
        return False
    return bool(re.search("[A-Za-z]", text) and (re.search(r"\d", text) or len(text) >= 12))


def _is_no_word(text: str) -> bool:
    """Whether a text is so random that it cannot be a word or a name such as `sentence1`."""
    digits = len(re.findall(r"\d", text))
    is_random = len(text) >= 24 or (len(text) >= 12 and digits >= 3) or (len(text) >= 16 and digits >= 2)
    return looks_like_key(text) and (is_random or ("secret" in text.lower() and not text.isalpha()))


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|\W", "_", name).lower()


def without_keys(value: Any) -> Any:
    """Settings without those that hold a key. An address loses its user name, password and query."""
    if isinstance(value, Mapping):
        return {name: without_keys(part) for name, part in value.items() if not _holds_key(name, part)}
    if isinstance(value, list | tuple):
        return list(map(without_keys, value))
    if not isinstance(value, str):
        return value
    if re.fullmatch(r"https?://\S+", value):
        value = re.sub(r"(?<=://)[^/]*@|\?.*", "", value)
    return redacted(value, set(_marked_keys(value)))


def keys_in(value: Any) -> Iterator[str]:
    """Yield the keys in settings, and in the environment variable that `key_variable` names."""
    if isinstance(value, Mapping):
        for name, part in value.items():
            if _holds_key(name, part):
                words = (word for text in _texts(part) for word in text.split())
                yield from filter(looks_like_key, words)
            elif name == "key_variable" and isinstance(part, str):
                yield from filter(looks_like_key, [os.getenv(part, "")])
            else:
                yield from keys_in(part)
    elif isinstance(value, list | tuple):
        for part in value:
            yield from keys_in(part)
    elif isinstance(value, str):
        yield from _marked_keys(value)


def keys_in_text(text: str, is_code: bool = False) -> Iterator[str]:
    """The keys in a file of settings or code. In code, a value without quotation marks is a variable."""
    yield from _marked_keys(text)
    searched = [(text, is_code), *((comment, False) for comment in re.findall("#.*", text))]
    for part, needs_quotes in searched:
        for name, quote, value in _ASSIGNMENT.findall(part):
            # A plain word counts only under a name such as `api_key`, as a thesaurus may list "secret".
            is_word = value.isalpha() and not (_CERTAIN_NAME.search(_words(name)) or _is_no_word(value))
            if (quote or not needs_quotes) and not is_word and looks_like_key(value) and is_key(name, value):
                yield value


def redacted(text: str, keys: Collection[str]) -> str:
    for key in sorted(keys, key=len, reverse=True):
        text = text.replace(key, REMOVED)
    return text


def _holds_key(name: Any, value: Any) -> bool:
    """As `is_key`, but a checksum never counts: records list them by file, which may be called `key`."""
    is_checksum = isinstance(value, str) and re.match(r"(?:sha256|recipe|names):", value)
    return not is_checksum and is_key(str(name), value)


def _marked_keys(text: str) -> Iterator[str]:
    """Return the keys that have a well-known form, or that stand in a header or an address."""
    found = list(filter(_is_no_word, [*_KNOWN_FORM.findall(text), *_SCHEME.findall(text)]))
    for user, query in _ADDRESS.findall(text):
        found.append(user.rpartition(":")[2])
        found += [value for name, value in parse_qsl(query) if is_key(name, value)]
    return filter(looks_like_key, found)


def _texts(value: Any) -> list[str]:
    return [each for each in (value if isinstance(value, list | tuple) else [value]) if isinstance(each, str)]
