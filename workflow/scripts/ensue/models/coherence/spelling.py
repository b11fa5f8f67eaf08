"""One spelling for a sentence, whether it was typed, typeset or tokenised."""

import unicodedata
from itertools import cycle

import regex

_BRACKETS = {"lrb": "(", "rrb": ")", "lsb": "[", "rsb": "]", "lcb": "{", "rcb": "}"}
_NAMED_BRACKET = regex.compile(r"-([lr][rsc]b)-", regex.IGNORECASE)
_DOUBLE_QUOTE = regex.compile(r"``|''|[“”„«»]")
_SPACED_QUOTE = regex.compile(r'( ?)"( ?)')
_NEEDLESS_SPACE = regex.compile(
    r"""\ (?=[,.;:!?%)\]}](?!\w) | n't\b | '(?:s|m|d|re|ve|ll)\b | '(?!\w))
    | (?<=[(\[{¿¡`])\  | (?<=\p{Currency_Symbol})\ (?=\d)""",
    regex.VERBOSE | regex.IGNORECASE,
)
_FIRST_LETTER = regex.compile(r"\A(\W*)(\p{Ll})")


def plain_spelling(sentence: str) -> str:
    """Close up what a tokeniser has spaced out, use straight quotation marks, and open with a capital."""
    text = " ".join(unicodedata.normalize("NFC", sentence).split())
    text = _NAMED_BRACKET.sub(lambda name: _BRACKETS[name[1].lower()], text)
    text = _DOUBLE_QUOTE.sub('"', text).replace("’", "'").replace("‘", "`")
    text = _close_up_quotations(_NEEDLESS_SPACE.sub("", text)).replace("`", "'")
    capitalised: str = _FIRST_LETTER.sub(lambda start: start[1] + start[2].title(), text)
    return capitalised


def _close_up_quotations(text: str) -> str:
    if text.count('"') % 2:
        return text.removesuffix(' "') + '"' if text.endswith(' "') else text
    opens = cycle([True, False])
    closed_up: str = _SPACED_QUOTE.sub(lambda mark: f'{mark[1]}"' if next(opens) else f'"{mark[2]}', text)
    return closed_up
