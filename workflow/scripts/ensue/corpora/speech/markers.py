"""What stands in brackets: sounds, text on a slide, an editor's repairs, or the speaker's own aside."""

from collections import Counter
from functools import cache

import regex

from ensue.corpora.drops import remove
from ensue.corpora.languages.data import LanguageData, Vocabulary
from ensue.corpora.plain_text import LOST, is_finished
from ensue.corpora.speech.position import BETWEEN_SENTENCES, goes_on_in_lower_case, is_between_sentences
from ensue.corpora.speech.words import ANY_LANGUAGE
from ensue.corpora.words import UNSPACED, words

_OPENING, _CLOSING = r"[(\[（【［〔]", r"[)\]）】］〕]"
_BRACKETED = (
    # Words alone may stand in marks that do not match, as in "(Laughs]". Numbers would be an interval.
    rf"{_OPENING}[\p{{L}}\p{{M}} ]{{2,40}}(?:{_CLOSING}|\}})"
    r"|\((?:[^()]|\([^()]{0,80}\)){0,300}\)|\[(?:[^\[\]]|\[[^\[\]]{0,80}\]){0,600}\]"
    r"|（[^（）]{0,100}）|【[^【】]{0,100}】|［[^［］]{0,100}］"
)
_BRACKETS = regex.compile(rf"(?P<space>[^\S\n\u2029]*)(?P<whole>{_BRACKETED})")
_MORE_BRACKETS = regex.compile(rf"(?:\s*(?:{_BRACKETED})){{0,20}}")
_OWN_LINE = regex.compile(rf"(?m)(?<=^[- ]*)(?:(?:{_BRACKETED}) *)+$")
_LEFTOVER_PUNCTUATION = regex.compile(r"\s*[.,:;](?![.\w])")
_LABELLED = regex.compile(r"\p{Lu}\w*(?: \w+){0,2} ?: ")
_PLAIN_MARKER = regex.compile(rf"(?m)(?:^|{BETWEEN_SENTENCES}){_OPENING}([\w ]{{1,30}}){_CLOSING}")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_CASELESS = regex.compile(r"\p{Lo}")
# Enough of the text so far to see how it ends.
_LOOK_BACK = 40


def has_sound_marker(text: str) -> bool:
    markers = (_PLAIN_MARKER.match(text, found.start()) for found in regex.finditer(_OPENING, text))
    return any(marker and marker[1].lower() in ANY_LANGUAGE.vocabulary.sounds for marker in markers)


def remove_markers(text: str, drops: Counter[str], data: LanguageData = ANY_LANGUAGE) -> str:
    pieces: list[str] = []
    done, before = 0, ""
    for found in _BRACKETS.finditer(text):
        pieces.append(text[done : found.start()])
        before = (before + pieces[-1]).rstrip()[-_LOOK_BACK:]
        between = is_between_sentences(before, len(before))
        kept = _what_stays(text, found, between, before.endswith((":", "--", "—")), data.vocabulary)
        done = found.end()
        if kept:
            pieces.append(found["space"] + kept)
            before += pieces[-1]
            continue
        remove(drops, "sound marker", found["whole"])
        if between and (leftover := _LEFTOVER_PUNCTUATION.match(text, done)):
            done = leftover.end()
        if text[done : done + 1].isalnum():
            usual_space = "" if _UNSPACED.match(text, done) else " "
            pieces.append(found["space"] or usual_space)
    return "".join([*pieces, text[done:]])


def _what_stays(
    text: str, found: regex.Match[str], between: bool, interrupted: bool, known: Vocabulary
) -> str:
    whole: str = found["whole"]
    inside = " ".join(whole[1:-1].split())
    lower = inside.lower().strip(".! ")
    own_line = bool(_OWN_LINE.match(text, found.start("whole")))
    rest = _MORE_BRACKETS.match(text, found.end())
    continued = goes_on_in_lower_case(text, rest.end() if rest else found.end())
    if lower in known.unheard:
        return "" if between and not continued else LOST
    if not inside or _names_only_a_sound(lower, known):
        return ""
    if whole[0] == "[":
        # Within a sentence, square brackets hold a word that the speaker skipped or misspoke.
        is_note = own_line or (between and not continued) or _describes_a_sound(inside, known)
        return "" if is_note or inside in ("...", "…") else inside
    if _describes_a_sound(inside, known) or ((between or own_line) and _LABELLED.match(inside)):
        return ""
    if between:
        is_aside = is_finished(inside) and max(len(inside.split()), len(words(inside)) - 1) > 2
        starts_a_word = text[found.end() : found.end() + 1].islower()
        return whole if is_aside or starts_a_word else ""
    stands_apart = own_line or interrupted
    is_note = (inside[0].isupper() and not inside.isupper()) or _CASELESS.match(inside)
    return "" if stands_apart and is_note else whole


def _names_only_a_sound(lower: str, known: Vocabulary) -> bool:
    rest, count = _sound(known).subn(" ", lower)
    return count > 0 and set(regex.findall(r"\w+", rest)) <= known.sound_qualifiers


def _describes_a_sound(inside: str, known: Vocabulary) -> bool:
    """Captioners write "(Hesitant applause)" and "(DOOR SLAMS)"; an aside starts in lower case."""
    parts = inside.split()
    if inside.isupper() and len(parts) > 1:
        return all(word.isalpha() and len(word) > 2 for word in parts[-2:])
    if _CASELESS.match(inside):
        return len(words(inside)) <= 3 and bool(_sound(known).search(inside))
    opening = inside.partition(":")[0]
    is_name = len(opening.split()) > 1 and opening.istitle()
    is_short = len(opening.split()) <= 6
    return inside[0].isupper() and is_short and not is_name and bool(_sound(known).search(opening.lower()))


@cache
def _sound(known: Vocabulary) -> regex.Pattern[str]:
    return regex.compile(rf"(?:\b|(?=[{UNSPACED}]))\L<sounds>(?:\b|(?<=[{UNSPACED}]))", sounds=known.sounds)
