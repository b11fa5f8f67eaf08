"""Who is speaking: labels and dialogue dashes. Both mark the end of a sentence."""

from collections import Counter
from functools import cache

import regex

from ensue.corpora.drops import remove
from ensue.corpora.languages.data import LanguageData, Vocabulary
from ensue.corpora.plain_text import LOST, count_sentence_ends
from ensue.corpora.speech.position import BETWEEN_SENTENCES, BREAK, is_between_sentences
from ensue.corpora.speech.words import ANY_LANGUAGE
from ensue.corpora.words import UNSPACED, words

_DASH = r"(?:>>+|[-–—－])"
_TURN = regex.compile(
    rf"""(?m){_DASH}(?<=(?:{BETWEEN_SENTENCES}\s|\A|{BREAK}|^(?=[->])){_DASH})
             \ ?(?=["“«¿¡.…]*\ ?[\p{{Lu}}\p{{Lo}}])     # before a capital, a dash may follow any sentence
         | ^(?:{BETWEEN_SENTENCES}-\ |>>+\ ?)           # before anything else, it must open the line
    """,
    regex.VERBOSE,
)
_WORD = r"\p{Lu}[\p{L}'’-]*+"
_TITLE = r"(?:Dr|Dra|Mr|Mrs|Ms|Prof|Sr|Sra|M)\. "
_PARTICLE = r"(?:de|da|di|do|dos|del|van|von|bin|al|la|le) "
_NAME = rf"(?:{_TITLE})?{_WORD}(?: (?:{_PARTICLE})*(?:\p{{Lu}}\. )?{_WORD}){{0,3}}"
_INTERRUPTED = regex.compile(r"(?<=(?:--|—)\s?)")
# Without capitals, a name is known only by being short and by opening its line.
_CASELESS_NAME = rf"[{UNSPACED}ー·・‧]{{1,12}}+[A-Z]?"
_CASELESS_NAME += rf"|(?![{UNSPACED}])\p{{Lo}}[\p{{Lo}}\p{{M}}]*+(?: [\p{{Lo}}\p{{M}}]++){{0,2}}"
_QUOTATION = regex.compile(r"""["“«「『'‘]""")
# Characters of a name in a script without spaces, unless dots part it as a foreign one.
_LONGEST_UNSPACED = 4
_SENTENCE_START = regex.compile(rf"[¿¡.…]* ?[\p{{Lu}}\p{{Lo}}\d{LOST}]")


def remove_speakers(text: str, drops: Counter[str], data: LanguageData = ANY_LANGUAGE) -> str:
    text = _TURN.sub(BREAK, text)
    once = _remove_labels(text, drops, data)
    # The second pass finds the inner label of "Video: Girl: Hello."
    return once if once == text else _remove_labels(once, drops, data)


@cache
def _label(known: Vocabulary) -> regex.Pattern[str]:
    return regex.compile(
        rf"(?m)(?=[\p{{Lu}}\p{{Lo}}])(?=[^\n:：]{{1,150}}+[:：])"
        rf"(?:(?=\p{{Lu}})(?:^|{BETWEEN_SENTENCES}(?<!\p{{Lu}}\.)|{_INTERRUPTED.pattern})"
        rf"(?P<name>(?i:\L<roles>)|{_NAME})"
        rf"|(?=\p{{Lo}})(?:^|{BETWEEN_SENTENCES})(?P<caseless>(?P<name>{_CASELESS_NAME})))"
        r"(?: ?#?\d{1,2})?(?: ?[(（][^()（）\n]{1,30}[)）])? ?(?::(?:\s+|\Z|(?=[\p{Lu}\p{Lo}]))|：\s*)",
        roles=known.roles,
    )


def _remove_labels(text: str, drops: Counter[str], data: LanguageData) -> str:
    labels = list(_label(data.vocabulary).finditer(text))
    uses = Counter(label["name"] for label in labels)
    ordinary = set(regex.findall(r"\b\p{Ll}+\b", text)) if labels else set()
    cased = (label for label in labels if not label["caseless"])
    speakers = {label["name"] for label in cased if _names_a_speaker(label, uses, ordinary, data.vocabulary)}
    speakers |= _caseless_speakers([label for label in labels if label["caseless"]], text, data)

    def replace(label: regex.Match[str]) -> str:
        mid_sentence = not is_between_sentences(text, label.start())
        if label["name"] not in speakers or (mid_sentence and text[label.end() : label.end() + 1].islower()):
            return label[0]
        remove(drops, "speaker label", label[0])
        return BREAK

    return _label(data.vocabulary).sub(replace, text) if speakers else text


def _caseless_speakers(labels: list[regex.Match[str]], text: str, data: LanguageData) -> set[str]:
    """A name must recur, or stand in a track that is a dialogue. "He said:" is none."""
    known, uses = data.vocabulary, Counter[str]()
    for label in labels:
        name = label["name"]
        is_long = len(name) > _LONGEST_UNSPACED and regex.fullmatch(r"[\p{Han}\p{Hiragana}]+", name)
        is_phrase = not (data.speech_verbs | known.not_speakers).isdisjoint([name, *words(name)])
        is_quoting = _QUOTATION.match(text, label.end()) or name.endswith(tuple(data.speech_verbs))
        if name in known.roles or not (is_long or is_phrase or is_quoting):
            uses[name] += 1
    is_dialogue = uses.total() >= max(2, count_sentence_ends(text) / 4, text.count(BREAK) / 4)
    return {name for name, count in uses.items() if name in known.roles or count > 2 or is_dialogue}


def _names_a_speaker(
    label: regex.Match[str], uses: Counter[str], ordinary: set[str], known: Vocabulary
) -> bool:
    """`ordinary` holds the words that the talk also writes in lower case, which names are not."""
    name: str = label["name"]
    first = name.split()[0].lower()
    if name.lower() in known.roles:
        return True
    repeated = uses[name] > 1
    opens_sentence = bool(_SENTENCE_START.match(label.string, label.end()))
    if not is_between_sentences(label.string, label.start()):
        interrupts = bool(_INTERRUPTED.match(label.string, label.start()))
        return name.isupper() and opens_sentence and (repeated or interrupts)
    if name.isupper():
        return name != "OK" and (opens_sentence or repeated)
    if first in known.not_speakers or not opens_sentence:
        return False
    initials = "".join(word[0] for word in name.split())
    return first not in ordinary or uses[name] > 2 or (" " in name and (repeated or initials in uses))
