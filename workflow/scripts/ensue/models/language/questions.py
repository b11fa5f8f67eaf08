"""An item as a multiple-choice question, in each rotation of its options, or as a text to rate."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_uppercase
from typing import NamedTuple, TypedDict

from ensue.errors import EnsueError
from ensue.models.language.settings import PromptSettings
from ensue.records.endings import GAP, prompt_of
from ensue.records.items import Item
from ensue.tasks import BINARY, GRADED

STORY_TEMPLATE = (
    "Text: {context}\n\nWhich of these most plausibly comes next?\n{options}\n\nAnswer with the letter only."
)
GAP_TEMPLATE = (
    f"Text: {{context}} {GAP} {{following}}\n\n"
    "Which of these most plausibly fills the gap?\n{options}\n\nAnswer with the letter only."
)
MINIMAL_PAIR_TEMPLATE = (
    "Which of these sentences is the most acceptable?\n{options}\n\nAnswer with the letter only."
)
PAIR_TEMPLATE = (
    "Passage: {context}\nSentence: {candidate}\n\n"
    "Does the sentence come directly {side} the passage?\n{options}\n\nAnswer with the letter only."
)
RATING_TEMPLATE = (
    "Text: {text}\n\nHow coherent is this text? In a coherent text, each sentence follows from what came "
    "before it, and together they make one whole.\n{options}\n\nAnswer with the number only."
)
# Each point of the scale is one digit, and so one token with a probability.
RATINGS = "12345"
SCALE = ("not coherent at all", "mostly incoherent", "partly coherent", "mostly coherent", "fully coherent")
SECOND_RATING_QUESTION = "Which of these is your rating?\n{options}\n\nAnswer with the number only."
SECOND_QUESTION = "Which of these is your answer?\n{options}\n\nAnswer with the letter only."
# With this word the model itself tells a refusal, in whatever language, from an unclear answer.
REFUSED = "REFUSED"
WAY_OUT = f" If you refused to answer, write {REFUSED}."
# This stands for a reply without words, since some servers reject an empty message.
SILENCE = "..."
# A lone candidate is judged by these. Their places are its labels.
VERDICTS = ("No", "Yes")
_FIELD = re.compile(r"\{(context|following|candidate|side|text|options)\}")


class Message(TypedDict):
    role: str
    content: str


class Question(NamedTuple):
    """`options` are in the order of their letters. If there are `allowed` answers, it may give no other.

    In a question that `is_rating`, the digits of the scale stand in the place of letters.
    """

    messages: list[Message]
    options: tuple[str, ...]
    allowed: tuple[str, ...] = ()
    is_second: bool = False
    is_rating: bool = False

    @property
    def letters(self) -> str:
        return RATINGS if self.is_rating else ascii_uppercase[: len(self.options)]


def options_of(item: Item) -> tuple[str, ...]:
    if item.task == GRADED:
        return SCALE
    if len(item.candidates) > len(ascii_uppercase):
        raise EnsueError(
            f"Item {item.id} has {len(item.candidates)} candidates, and a prompt only 26 letters."
        )
    return VERDICTS if item.task == BINARY else item.candidates


def questions_of(
    items: Sequence[Item], shots: Sequence[Item], settings: PromptSettings
) -> Iterator[Question]:
    """In rotation `r`, the letter A stands for the item's option `r`. A scale is never rotated."""
    opening = [Message(role="system", content=settings["system"])] if settings["system"] else []
    for number, shot in enumerate(shots):
        if shot.rated:
            opening += _question(shot, 0, [], settings).messages
            opening.append(Message(role="assistant", content=str(round(shot.rated.rating))))
            continue
        # The right answers go round the letters, so that the shots teach no position.
        size = len(options_of(shot))
        right = shot.labels[0] if shot.task == BINARY else shot.labels.index(1)
        opening += _question(shot, (right - number) % size, [], settings).messages
        opening.append(Message(role="assistant", content=ascii_uppercase[number % size]))
    for item in items:
        rotations = 1 if item.task == GRADED else len(options_of(item))
        for rotation in range(rotations):
            yield _question(item, rotation, opening, settings)


def _question(item: Item, rotation: int, opening: list[Message], settings: PromptSettings) -> Question:
    options = options_of(item)
    options = options[rotation:] + options[:rotation]
    question = Question([], options, is_rating=item.task == GRADED)
    fields = {
        "context": prompt_of(item),
        "following": " ".join(item.following),
        "candidate": item.candidates[0],
        "side": item.side,
        "text": item.candidates[0],
        "options": _listed(question),
    }
    template = _template(item, settings["templates"])
    text = _FIELD.sub(lambda field: fields[field[1]], template)
    question = question._replace(messages=[*opening, Message(role="user", content=text)])
    if settings.get("constrain") == "always":
        return question._replace(allowed=tuple(question.letters))
    return question


def _template(item: Item, own: str | None) -> str:
    if item.task == GRADED:
        return own if own and "{text}" in own else RATING_TEMPLATE
    if own == MINIMAL_PAIR_TEMPLATE and item.whole_context:
        # Planning chose it for the test set, but shots and new items may have a context.
        own = None
    if own and item.following and "{following}" not in own:
        raise EnsueError(f"Text follows the candidates of item {item.id}, so a template needs {{following}}.")
    if own:
        return own
    if item.following:
        return GAP_TEMPLATE
    return PAIR_TEMPLATE if item.task == BINARY else STORY_TEMPLATE


def second_question(first: Question, said: str, may_refuse: bool, settings: PromptSettings) -> Question:
    """Go on with the conversation in which the model `said` something unclear."""
    template = SECOND_RATING_QUESTION if first.is_rating else SECOND_QUESTION
    text, allowed = template.format(options=_listed(first)), tuple(first.letters)
    if may_refuse:
        text, allowed = text + WAY_OUT, (*allowed, REFUSED)
    if settings.get("constrain") == "never":
        allowed = ()
    turns = [Message(role="assistant", content=said or SILENCE), Message(role="user", content=text)]
    return first._replace(messages=[*first.messages, *turns], allowed=allowed, is_second=True)


def _listed(question: Question) -> str:
    lines = zip(question.letters, question.options, strict=True)
    return "\n".join(f"{letter}. {text}" for letter, text in lines)
