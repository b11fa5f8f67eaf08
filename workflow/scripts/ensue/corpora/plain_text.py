"""Lines without tags, entities and invisible characters, and how they join."""

import html
import unicodedata

import regex

# Stands where words are missing. A sentence that holds it is dropped.
LOST = "\ufffd"

# Unicode's list has Burmese's comma, and lacks Tibetan's full stop. The last three are typed for the Greek
# question mark, the Armenian full stop and the danda.
TERMINAL = (
    r"[\p{Sentence_Terminal}…\u037e།༎](?<!၊)|;(?<=\p{Greek}{2}[^\p{L}\n]{0,8};)"
    r"|:(?<=\p{Armenian}[\d»)]*:)|\|(?<=[\p{Devanagari}\p{Bengali}\p{Gurmukhi}] ?\|)"
)
SENTENCE_END = rf"(?:{TERMINAL})(?:\s?[»”]|[\"'’“«)\]」』）】])*"

# Corpora for language models, such as WikiText, write this for a rare word. It is no tag.
_UNKNOWN_WORD = regex.compile(r"(?:<|&lt;)(?:unk|oov)(?:>|&gt;)", regex.IGNORECASE)
_BREAK_TAG = regex.compile(r"<br\s*/?>|</p>", regex.IGNORECASE)
_TAG = regex.compile(
    r"""<rt>[^<]*</rt>                                   # the reading printed above Japanese words
    | <(?:v|lang)[ .][^<>\n]*> | <[\d:]+[.,]\d+>         # WebVTT voices and word times
    | </?[a-zA-Z][\w.-]*(?:\s+[\w-]+\s*=[^<>\n]*)?\s*/?>
    | \{\\[^{}\n]*\} | \{/?[biu]\}                       # SubStation styles, which players allow in SubRip
    """,
    regex.VERBOSE,
)
_ESCAPED_STYLE = regex.compile(r"</?[biu]>")
_ENTITY = regex.compile(r"&(?:amp;)*(#?\w+;)")
# Joiners are spelling in Persian and Indic scripts, so they stay.
_INVISIBLE = regex.compile(r"[\0-\x08\x0e-\x1f\x7f\xad\u200b\u2060\ufeff\p{Bidi_Control}]")
# Colours and other commands to a terminal, and its links and window titles.
_TERMINAL_CODE = regex.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*(?:\a|\x1b\\)|[ -/]+[0-~])")
_SURROGATE = regex.compile(r"\p{Surrogate}")
_SPACES = regex.compile(r"[^\S\n]{2,}|[^\S \n]")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u303f\uff00-\uff65ー]"
_JOIN_WITHOUT_SPACE = regex.compile(
    rf"\n(?:(?<=\p{{L}}-\n)(?=\p{{Ll}})|(?<={_UNSPACED}[”’…]*\n)(?=[“‘]?{_UNSPACED})"
    r"|(?<=[。，、！？]\n)|(?=[,.]\s))"
)
# Japanese leaves the full stop out before a closing quotation mark.
_FINISHED = regex.compile(rf"(?r)(?:{SENTENCE_END}|[」』])\s*\Z")
_END = regex.compile(rf"{SENTENCE_END}(?:(?!\w)|(?<=\P{{ASCII}})(?<!…))")


def plain_lines(text: str) -> list[str]:
    text = _UNKNOWN_WORD.sub(LOST, _TERMINAL_CODE.sub("", text))
    text = _TAG.sub("", _BREAK_TAG.sub("\n", text))
    text = _ESCAPED_STYLE.sub("", _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text))
    text = _SURROGATE.sub(LOST, _INVISIBLE.sub("", text))
    return [_SPACES.sub(" ", line).strip() for line in unicodedata.normalize("NFC", text).splitlines()]


def unwrap(text: str) -> str:
    """Join lines with a space, except after a hyphen, before a comma and in scripts that use no spaces."""
    lines = "\n".join(filter(None, map(str.strip, text.split("\n"))))
    return _SPACES.sub(" ", _JOIN_WITHOUT_SPACE.sub("", lines).replace("\n", " "))


def count_sentence_ends(text: str) -> int:
    return len(_END.findall(text))


def is_finished(text: str) -> bool:
    """Tell whether text ends as a sentence does."""
    return bool(_FINISHED.search(text[-20:]))
