"""What a model replied to a question, and which option that chooses."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from ensue.models.language import prose
from ensue.models.language.origins import Origin
from ensue.models.language.questions import RATINGS, REFUSED, Question
from ensue.models.language.rating_replies import lone_rating, written_rating
from ensue.models.language.reasoning import MARK, end_of_reasoning, without_reasoning
from ensue.records.predictions import Answer

# Tokens that a model might have written at one place, with their log-probabilities.
Likely = Sequence[tuple[str, float]]
_LETTER_TOKEN = re.compile(rf"[\W_]*([A-Za-z{RATINGS}])[\W_]*")


class Reply(NamedTuple):
    """`likely` has, for each letter that is a token of its own, its place in the text and its rivals.

    `origin` has the signs of the model that a server gave with it.
    """

    text: str
    likely: Sequence[tuple[int, Likely]] = ()
    is_refusal: bool = False
    is_cut: bool = False
    origin: Origin | None = None

    @property
    def is_failure(self) -> bool:
        """Such a reply shows a fault of the server or the hardware, and says nothing about the model."""
        values = [value for _, rivals in self.likely for _, value in rivals]
        if any(math.isnan(value) or value == math.inf for value in values):
            return True
        return not (self.text.strip() or self.is_refusal or self.is_cut)


def letter_of(token: str) -> str | None:
    """The letter of a token such as " B" or "(B". A digit of the rating scale counts as one."""
    found = _LETTER_TOKEN.fullmatch(token)
    return found[1] if found else None


def answer_of(reply: Reply, question: Question) -> Answer:
    """Return each option's probability, or why there is none. A written letter always has the highest."""
    if reply.is_refusal:
        return "refused"
    text = prose.plain(without_reasoning(reply.text))
    if reply.is_cut:
        # It may be reasoning in a block that the chat template opened, or half a sentence.
        is_outside = end_of_reasoning(reply.text) is not None
        choice = _lone_choice(text, question) if is_outside else None
    elif question.is_second and REFUSED in text:
        return "refused"
    elif (option := prose.option_in_words(text, question)) is not None:
        return _certain(option, question)
    elif question.is_rating:
        choice = written_rating(text)
    else:
        choice = prose.written_choice(text, question)
    if choice is not None:
        return _probabilities(reply, choice, question)
    if not reply.is_cut and prose.is_refusal(text, question):
        return "refused"
    return "unreadable"


def _lone_choice(text: str, question: Question) -> prose.Choice | None:
    return lone_rating(text) if question.is_rating else prose.lone_letter(text, question)


def as_message(reply: Reply) -> str:
    """What the model is shown of its own reply. Chat templates drop or reject reasoning in marks."""
    outside = without_reasoning(reply.text).strip()
    return outside or MARK.sub(" ", reply.text).strip()


def _probabilities(reply: Reply, choice: prose.Choice, question: Question) -> tuple[float, ...]:
    shares = dict.fromkeys(question.letters, 0.0)
    is_capital = reply.text[choice.place].isupper()
    for token, value in dict(reply.likely).get(choice.place, ()):
        letter = letter_of(token)
        # Beside a capital, a small "a" is the article.
        if letter and letter.isupper() == is_capital and letter.upper() in shares:
            shares[letter.upper()] += math.exp(value)
    written = question.letters[choice.option]
    if question.is_rating and shares[written]:
        # The expected rating needs no winner, and holds for a model that samples its reply too.
        return tuple(share / sum(shares.values()) for share in shares.values())
    # A server that computes in 16 bits gives ties, and its reply says how it broke them.
    shares[written] *= 1 + 1e-6
    if any(share >= shares[written] for letter, share in shares.items() if letter != written):
        return _certain(choice.option, question)
    return tuple(share / sum(shares.values()) for share in shares.values())


def _certain(option: int, question: Question) -> tuple[float, ...]:
    return tuple(float(at == option) for at in range(len(question.options)))
