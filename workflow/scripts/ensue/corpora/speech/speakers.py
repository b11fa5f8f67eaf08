"""Who is speaking: labels and dialogue dashes. Both mark the end of a sentence."""

from collections import Counter

import regex

from ensue.corpora.plain_text import LOST
from ensue.corpora.speech.position import BETWEEN_SENTENCES, BREAK, is_between_sentences
from ensue.corpora.speech.words import OPENERS, ROLES

_DASH = r"(?:>>+|[-–—])"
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
_LABEL = regex.compile(
    rf"(?m)(?=\p{{Lu}})(?:^|{BETWEEN_SENTENCES}(?<!\p{{Lu}}\.)|{_INTERRUPTED.pattern})"
    rf"(?P<name>(?i:\L<roles>)|{_NAME})"
    r"(?: #?\d{1,2})?(?: \([^()\n]{1,30}\))? ?:(?:\s+|\Z|(?=\p{Lu}))",
    roles=ROLES,
)
_SENTENCE_START = regex.compile(rf"[¿¡.…]* ?[\p{{Lu}}\p{{Lo}}\d{LOST}]")


def remove_speakers(text: str, drops: Counter[str]) -> str:
    # The second pass finds the inner label of "Video: Girl: Hello."
    return _remove_labels(_remove_labels(_TURN.sub(BREAK, text), drops), drops)


def _remove_labels(text: str, drops: Counter[str]) -> str:
    labels = list(_LABEL.finditer(text))
    uses = Counter(label["name"] for label in labels)
    ordinary = set(regex.findall(r"\b\p{Ll}+\b", text)) if labels else set()
    speakers = {label["name"] for label in labels if _names_a_speaker(label, uses, ordinary)}

    def remove(label: regex.Match[str]) -> str:
        mid_sentence = not is_between_sentences(text, label.start())
        if label["name"] not in speakers or (mid_sentence and text[label.end() : label.end() + 1].islower()):
            return label[0]
        drops["speaker label"] += 1
        return BREAK

    return _LABEL.sub(remove, text)


def _names_a_speaker(label: regex.Match[str], uses: Counter[str], ordinary: set[str]) -> bool:
    """`ordinary` holds the words that the talk also writes in lower case, which names are not."""
    name: str = label["name"]
    first = name.split()[0].lower()
    if name.lower() in ROLES:
        return True
    repeated = uses[name] > 1
    opens_sentence = bool(_SENTENCE_START.match(label.string, label.end()))
    if not is_between_sentences(label.string, label.start()):
        interrupts = bool(_INTERRUPTED.match(label.string, label.start()))
        return name.isupper() and opens_sentence and (repeated or interrupts)
    if name.isupper():
        return name != "OK" and (opens_sentence or repeated)
    if first in OPENERS or not opens_sentence:
        return False
    initials = "".join(word[0] for word in name.split())
    return first not in ordinary or uses[name] > 2 or (" " in name and (repeated or initials in uses))
