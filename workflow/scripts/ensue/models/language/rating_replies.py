"""The rating that a reply gives. Whatever these rules leave unclear is settled by a second question."""

import regex

from ensue.models.language.prose import Choice
from ensue.models.language.questions import RATINGS

_LOWEST, _HIGHEST = RATINGS[0], RATINGS[-1]
# The scale's own numbers are no rating, as in "4/5", "4 out of 5" and "on a scale of 1 to 5".
_OUT_OF = regex.compile(rf"(?<=\d\W*) ?(?:/|out of) ?{_HIGHEST}(?![\d]|[.,]\d)", regex.I)
_RANGE = regex.compile(rf"(?<!\d){_LOWEST} ?(?:-|–|to) ?{_HIGHEST}(?!\d)", regex.I)
_OTHER_SCALE = regex.compile(r"(?:/|out of) ?\d", regex.I)
# It stands in the place of what `_OUT_OF` found.
_FILLER = "~"
# With its sign, its decimals and its thousands, so that "-1" and "3.5" are not read as 1 and 3.
_NUMBER = regex.compile(r"(?:(?<!\w)[-−.])?\d+(?:[.,]\d+)*")

# The patterns below are matched at a digit's place, and look around it.
_ENDS_CLAUSE = r"[^\w\n?%]*(?:[.,;!。।(]|$)"
_ALONE_ON_LINE = regex.compile(r"(?<=(?:^(?<!:\W*)|\[\[)[^\w\n]*).[^\w\n?%]*$", regex.M)
_AS_FRACTION = regex.compile(rf".[^\w\n]*{_FILLER}")
_LABELLED = regex.compile(
    rf"(?<=\b(?:rating|score|coherence|answer)(?: is|[^\w\n]*[:=])\W*(?:a )?).{_ENDS_CLAUSE}",
    regex.I | regex.M,
)
# These are weaker signs, which count only where the reply has no other number.
_OPENS_REPLY = regex.compile(r"(?<=\A\W*).[^\w\n?%]*[-–—.,:(]")
_AFTER_ANY_LABEL = regex.compile(r"(?<=\A\W*\w+[^\w\n]*[:=]\W*).[^\w?%]*\Z")
_AFTER_VERB = regex.compile(
    rf"(?<=\b(?:rate|give)\b[^.!?\n]*\b(?:it|this|text|coherence|a|as|at|of)\W+).{_ENDS_CLAUSE}",
    regex.I | regex.M,
)
_NEGATED = regex.compile(r"(?<=(?:\b(?:not|cannot|never|than)\b|n't)[^.,;:!?\n]*).", regex.I)


def lone_rating(text: str) -> Choice | None:
    found = regex.fullmatch(rf"[^\w.−-]*([{RATINGS}])[^\w?%]*", text)
    return Choice(RATINGS.index(found[1]), found.start(1)) if found else None


def written_rating(text: str) -> Choice | None:
    """`text` is `plain`, and has no reasoning. A reply that states two different ratings gives none."""
    text = _RANGE.sub(lambda found: " " * len(found[0]), text.replace(_FILLER, " "))
    text = _OUT_OF.sub(lambda found: _FILLER * len(found[0]), text)
    if _OTHER_SCALE.search(text):
        return None
    numbers = list(_NUMBER.finditer(text))
    forms = [_ALONE_ON_LINE, _AS_FRACTION, _LABELLED]
    if len(numbers) == 1:
        forms += [_OPENS_REPLY, _AFTER_ANY_LABEL, _AFTER_VERB]
    stated = [
        number
        for number in numbers
        if number[0] in tuple(RATINGS)
        and any(form.match(text, number.start()) for form in forms)
        and not _NEGATED.match(text, number.start())
        and not _ends_span(text, number.start())
    ]
    if len({number[0] for number in stated}) != 1:
        return None
    return Choice(RATINGS.index(stated[-1][0]), stated[-1].start())


def _ends_span(text: str, place: int) -> bool:
    """As the 4 of "3-4/5" and of "3 or 4 out of 5"."""
    return bool(regex.search(r"\d ?(?:-|–|to|or) ?\Z", text[:place]))
