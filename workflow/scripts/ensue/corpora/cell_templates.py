"""Text that is put together from a row's cells, as in `{activity}: {context|upper_first}`."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import regex

from ensue.corpora.sheet_files import texts_in
from ensue.corpora.sheets import Row, tidy
from ensue.errors import EnsueError

FILTERS: dict[str, Callable[[str], str]] = {
    "capitalize": str.capitalize,
    "upper_first": lambda text: text[:1].upper() + text[1:],
    "lower_first": lambda text: text[:1].lower() + text[1:],
    "no_final_stop": lambda text: regex.sub(r"\s*\p{Sentence_Terminal}+$", "", text),
    "no_last_character": lambda text: text[:-1],
}
TEMPLATE_KEYS = ("values", "replace", "verbatim")
_FIELD = re.compile(r"\{([^{}|]+)(?:\|([^{}]*))?\}")


def headers_in(names: Iterable[str]) -> tuple[str, ...]:
    """A name is a header, or a template over some."""
    found = ([header for header, _ in _FIELD.findall(name)] or [name] for name in names)
    return tuple(header for headers in found for header in headers)


def is_template(name: str) -> bool:
    return bool(_FIELD.search(name))


@dataclass(frozen=True)
class Rewording:
    """`values` has, by header, the text for each of its values. `replace` has regular expressions.

    `verbatim` text is not tidied, as a model's score depends on every space.
    """

    values: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    replace: Mapping[str, str] = field(default_factory=dict)
    verbatim: bool = False

    @classmethod
    def of(cls, setting: Mapping[str, Any], names: Iterable[str]) -> "Rewording":
        """Check the `columns` setting, in which `names` are the headers and templates."""
        for _, name in (found for each in names for found in _FIELD.findall(each)):
            if name and name not in FILTERS:
                raise EnsueError(f"columns: no filter is called '{name}'. Choose from {', '.join(FILTERS)}.")
        try:
            values = {
                str(header): {str(value).casefold(): str(text) for value, text in own.items()}
                for header, own in setting.get("values", {}).items()
            }
            for pattern, text in setting.get("replace", {}).items():
                re.sub(pattern, text, "")
        except (AttributeError, TypeError, re.error) as error:
            raise EnsueError(
                "columns: `values` maps a header to its values' texts, and `replace` a regular expression "
                f"to its replacement ({error})."
            ) from error
        if not isinstance(verbatim := setting.get("verbatim", False), bool):
            raise EnsueError("columns: `verbatim` is true or false.")
        return cls(values, setting.get("replace", {}), verbatim)

    def cell(self, row: Row, header: str) -> str:
        cell = row.cells.get(header, "")
        if header not in self.values:
            return row.untidied.get(header, cell).strip() if self.verbatim and cell else cell
        if cell.casefold() not in self.values[header]:
            raise ValueError(f"'{header}' must be {' or '.join(self.values[header])}, not {cell[:50]!r}.")
        return self.values[header][cell.casefold()]

    def listed(self, row: Row, name: str) -> list[str] | None:
        texts = None if is_template(name) else texts_in((row.untidied if self.verbatim else row.cells)[name])
        cleaned = str.strip if self.verbatim else tidy
        return None if texts is None else [self._replaced(cleaned(text)) for text in texts]

    def text(self, row: Row, name: str) -> str:
        def filled(found: re.Match[str]) -> str:
            return FILTERS.get(found[2], str)(self.cell(row, found[1]))

        return self._replaced(_FIELD.sub(filled, name).strip() if is_template(name) else self.cell(row, name))

    def _replaced(self, text: str) -> str:
        for pattern, replacement in self.replace.items():
            text = re.sub(pattern, replacement, text)
        return text
