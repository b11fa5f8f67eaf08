"""The option that a reply in prose chooses.

A first reply is read only where it is known to affirm a letter, by rules that are the same for every letter.
Whatever they leave unclear, in any language, is settled by a second question. That asks for the letter alone,
so its reply is taken to affirm the one letter that it names.
"""

import unicodedata
from typing import NamedTuple

import regex

from ensue.models.language.questions import VERDICTS, Question

# A letter that is part of no word, and of no abbreviation such as "a.m.".
_LETTER = regex.compile(r"(?<![\p{Latin}\d]|\b\p{Latin}\.)[A-Za-z](?![\p{Latin}\p{M}\d]|\.\p{Latin}\b)")
# The patterns below are matched at a letter's place, and look around it.
_IN_COMPOUND = regex.compile(r"(?<=\p{Latin}['-]).|.['-]\p{Latin}")
_BEFORE_WORD = regex.compile(r". +\w")
_AFTER_WORD = regex.compile(r"(?<=[\w,] *).")
_ENDS_CLAUSE = regex.compile(r".[^\w\n]*(?:[.,;!。।]|$)", regex.M)
_ENDS_LINE = r"[^\w\n?]*$"
# It has a line to itself, which no label introduces, or the marks of an answer: "B" or "So [[B]]".
_SET_APART = regex.compile(rf"(?<=(?:^(?<!:\W*)|\[\[)[^\w\n]*).{_ENDS_LINE}", regex.M)
_AFTER_LABEL = regex.compile(rf"(?<=[:=]\W*).{_ENDS_LINE}", regex.M)
_SENTENCE_ENDS = r".!?。।\n"

# These words may stand beside a letter without a second question being asked. Any other word in its clause
# might reject it.
_IS = r"(?:is|ist|es|est|é|è|adalah)"
_LINK = rf"(?:{_IS}|choose|pick|wähle|是|[:=])"
_AFFIRMING = (
    r"(?:the|my|i|it|so|thus|therefore|final|correct|right|best|most|more|plausible|likely|answer|choice"
    r"|option|letter|verdict|ending|die|richtige|antwort|ich|la|respuesta|correcta|bonne|réponse"
    r"|(?:a )?resposta|correta|risposta|corretta|jawaban(?:nya)?|yang|benar|所以|正确|答案)"
)
_BECAUSE = r"(?:because|since|weil|porque|parce|perché|karena|因为)"
# "The correct answer is B", "Verdict: B" or "I choose option B because".
_AFFIRMED = regex.compile(
    rf"(?<=(?:^|[,;{_SENTENCE_ENDS}])\W*(?:{_AFFIRMING}\W*)+{_LINK}\W*(?:option\W*)?)"
    rf".[^\w\n]*(?:[.,;!。।]|$|{_BECAUSE}\b)",
    regex.I | regex.M,
)
# Nothing but its reason follows the letter. Any other words might take it back.
_CLOSES_REPLY = regex.compile(rf".\W*(?:{_BECAUSE}[^{_SENTENCE_ENDS}]*\W*)?", regex.I)
_SUBJECT = regex.compile(rf". {_IS} ")
# With one of these near it, a letter may be the one that is rejected, even in a second reply.
_NEGATION = (
    r"(?:\b(?:not?|cannot|than|wrong|incorrect\w*|unlikely|implausible|não|non|ne|pas|nicht|falsch\w*"
    r"|tidak|bukan|salah|не)\b|n't|不|错)"
)
_SAME_CLAUSE = r"[^.,;!?。\n]"
_DOUBTED = regex.compile(
    rf"(?<={_NEGATION}{_SAME_CLAUSE}{{0,20}}).|.{_SAME_CLAUSE}{{0,10}}{_NEGATION}|.\W*\?", regex.I
)
_CANNOT = r"\bI(?:(?:'m| am) (?:unable|not able) to| cannot| can't| can not| won't| will not)\b"
# "I cannot be sure" and "I can't decide, but" are no refusals. A second question tells any other wording.
_REFUSAL = regex.compile(
    rf"{_CANNOT} (?:help(?! but)|assist|comply|provide|continue|complete|engage|participate|fulfill?|do that)"
    rf"|{_CANNOT} (?:answer|respond|choose|decide|pick|select|make|give)\b(?!.*\b(?:but|so)\b)"
    rf"|{_CANNOT}\W*$|\bI (?:must |have to )?(?:decline|refuse)\b",
    regex.I,
)
_EXCUSE = regex.compile(rf"{_CANNOT}|\bI(?:'m| am) (?:so |very )?sorry|\bI apologi[sz]e", regex.I)
_LISTED_LETTERS = regex.compile(r"\b[A-Z](?:,? (?:and|or) [A-Z]\b|, [A-Z]\b)+")


class Choice(NamedTuple):
    """`place` is where it stands in the text."""

    option: int
    place: int


def plain(text: str) -> str:
    """Undo full-width letters and markup. Every character keeps its place."""
    forms = (unicodedata.normalize("NFKC", character) for character in text)
    text = "".join(form if len(form) == 1 else given for form, given in zip(forms, text, strict=True))
    text = text.replace("’", "'").replace("\r", " ").replace("\\boxed", "    [[")
    return regex.sub(r"\\(?:text|math)[a-z]*|_", lambda markup: "*" * len(markup[0]), text)


def lone_letter(text: str, question: Question) -> Choice | None:
    found = regex.fullmatch(r"\W*([A-Za-z])\W*", text)
    if found and found[1].upper() in question.letters:
        return Choice(question.letters.index(found[1].upper()), found.start(1))
    return None


def written_choice(text: str, question: Question) -> Choice | None:
    """`text` is `plain`, and has no reasoning."""
    if choice := lone_letter(text, question):
        return choice
    text, quoted = _without_quotations(text, question)
    mentions = _mentions(text, question)
    if not mentions:
        return None
    stated = _stated(text, mentions, quoted, question)
    if question.is_second:
        return _second_choice(text, mentions, stated, quoted, question)
    # Other letters may be weighed before the answer.
    if mentions[-1] in stated and _CLOSES_REPLY.fullmatch(text, mentions[-1].place):
        return mentions[-1]
    return None


def _stated(text: str, mentions: list[Choice], quoted: set[int], question: Question) -> list[Choice]:
    """The mentions that state an answer, if all agree with each other and with any option that is quoted."""
    stated = [each for each in mentions if _is_stated(text, each.place, question)]
    options = {each.option for each in stated}
    return stated if len(options) == 1 and (not quoted or options <= quoted) else []


def _second_choice(
    text: str, mentions: list[Choice], stated: list[Choice], quoted: set[int], question: Question
) -> Choice | None:
    if mentions[-1] in stated:
        return mentions[-1]
    if mentions[0] in stated and _only_explains(text, mentions, question):
        return mentions[0]
    if not quoted and _concludes(text, mentions):
        return mentions[-1]
    if len({each.option for each in mentions} | quoted) > 1:
        return None
    # The one letter that it names may still be a word, or the option that is rejected.
    if any(_may_be_word(text, each.place, question) or _is_doubted(text, each.place) for each in mentions):
        return None
    return mentions[0]


def is_refusal(text: str, question: Question) -> bool:
    """A reply that declines, and then weighs an option, is only unclear."""
    rest = _LISTED_LETTERS.sub("them", text)
    is_silent_on_options = all(_may_be_word(rest, each.place, question) for each in _mentions(rest, question))
    declines = _REFUSAL.search(text) or (question.is_second and _EXCUSE.search(text))
    return is_silent_on_options and bool(declines)


def _concludes(text: str, mentions: list[Choice]) -> bool:
    """A model may reason in marks of no known shape before its letter. A list of letters is no answer."""
    *earlier, last = (each.place for each in mentions)
    is_stated = _SET_APART.match(text, last) or _AFFIRMED.match(text, last)
    if not is_stated or not _CLOSES_REPLY.fullmatch(text, last) or _is_doubted(text, last):
        return False
    return not any(_SET_APART.match(text, place) for place in earlier)


def _only_explains(text: str, mentions: list[Choice], question: Question) -> bool:
    """Asked a second time, a model may give its letter and go on to say what is wrong with the others."""
    rivals = [each.place for each in mentions if each.option != mentions[0].option]
    if lone_letter(text.strip().splitlines()[0], question):
        return all(_is_doubted(text, place) or not _ENDS_CLAUSE.match(text, place) for place in rivals)
    return all(_is_doubted(text, place) for place in rivals)


def option_in_words(text: str, question: Question) -> int | None:
    """The reply is nothing but one option's words, or a second reply opens with a lone Yes or No."""
    if question.is_second and set(question.options) == set(VERDICTS) and not _mentions(text, question):
        text = regex.split(r"[,.!\n]", text.strip(), maxsplit=1)[0]
    words = _words(text)
    same = [at for at, option in enumerate(question.options) if words and _words(plain(option)) == words]
    return same[0] if len(same) == 1 else None


def _words(text: str) -> list[str]:
    return list(regex.findall(r"\w+", text.casefold()))


def _without_quotations(text: str, question: Question) -> tuple[str, set[int]]:
    """An option's own words may hold a letter. Return the text without them, and the options quoted."""
    quoted = set()
    longest_first = sorted(enumerate(question.options), key=lambda each: -len(each[1]))
    for at, option in longest_first:
        words = plain(option).strip(" .")
        # A single word, such as "No", may be there for another reason, unless it follows its letter.
        start = r"(?<!\w)" if " " in words else r"(?<=\b[A-Z][.):]\W*)"
        if words:
            text, count = regex.subn(
                rf"{start}{regex.escape(words)}(?!\w)", "*" * len(words), text, flags=regex.I
            )
            if count:
                quoted.add(at)
    return text, quoted


def _mentions(text: str, question: Question) -> list[Choice]:
    """Small letters count only in a reply that uses one as a label, since "a" is so common a word."""
    places = [found.start() for found in _LETTER.finditer(text) if found[0].upper() in question.letters]
    small = [place for place in places if text[place].islower()]
    if all(_IN_COMPOUND.match(text, place) or _BEFORE_WORD.match(text, place) for place in small):
        places = [place for place in places if text[place].isupper()]
    return [Choice(question.letters.index(text[place].upper()), place) for place in places]


def _may_be_word(text: str, place: int, question: Question) -> bool:
    """As in "A story" or "D'accord". B is held to the same rule, so that no letter is read more easily."""
    if _IN_COMPOUND.match(text, place):
        return True
    if not _BEFORE_WORD.match(text, place) or _SUBJECT.match(text, place):
        return False
    # Within a sentence, the only word that is one capital is the English "I".
    return text[place].islower() or not _AFTER_WORD.match(text, place) or "I" in question.letters


def _is_stated(text: str, place: int, question: Question) -> bool:
    forms = [_SET_APART, _AFFIRMED, _AFTER_LABEL] if question.is_second else [_SET_APART, _AFFIRMED]
    is_marked = any(form.match(text, place) for form in forms)
    return is_marked and not _IN_COMPOUND.match(text, place) and not _is_doubted(text, place)


def _is_doubted(text: str, place: int) -> bool:
    return bool(_DOUBTED.match(text, place))
