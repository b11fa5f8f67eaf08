"""An item as a multiple-choice question, in each rotation of its options."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_uppercase
from typing import NamedTuple, TypedDict

from ensue.errors import EnsueError
from ensue.records.endings import as_prompt
from ensue.records.items import Item
from ensue.records.jobs import Settings

STORY_TEMPLATE = (
    "Text: {context}\n\nWhich of these most plausibly comes next?\n{options}\n\nAnswer with the letter only."
)
PAIR_TEMPLATE = (
    "Passage: {context}\nSentence: {candidate}\n\n"
    "Does the sentence come directly {side} the passage?\n{options}\n\nAnswer with the letter only."
)
# A lone candidate is judged by these. Their places are its labels.
VERDICTS = ("No", "Yes")
_FIELD = re.compile(r"\{(context|candidate|side|options)\}")


class Message(TypedDict):
    role: str
    content: str


class Question(NamedTuple):
    """`options` are in the order of their letters."""

    messages: list[Message]
    options: tuple[str, ...]

    @property
    def letters(self) -> str:
        return ascii_uppercase[: len(self.options)]


def options_of(item: Item) -> tuple[str, ...]:
    if len(item.candidates) > len(ascii_uppercase):
        raise EnsueError(
            f"Item {item.id} has {len(item.candidates)} candidates, and a prompt only 26 letters."
        )
    return item.candidates if len(item.candidates) > 1 else VERDICTS


def questions_of(items: Sequence[Item], shots: Sequence[Item], settings: Settings) -> Iterator[Question]:
    """In rotation `r`, the letter A stands for the item's option `r`."""
    opening = [Message(role="system", content=settings["system"])] if settings["system"] else []
    for number, shot in enumerate(shots):
        # The right answers go round the letters, so that the shots teach no position.
        size = len(options_of(shot))
        right = shot.labels.index(1) if len(shot.labels) > 1 else shot.labels[0]
        opening += _question(shot, (right - number) % size, [], settings).messages
        opening.append(Message(role="assistant", content=ascii_uppercase[number % size]))
    for item in items:
        for rotation in range(len(options_of(item))):
            yield _question(item, rotation, opening, settings)


def _question(item: Item, rotation: int, opening: list[Message], settings: Settings) -> Question:
    options, is_pair = options_of(item), len(item.candidates) == 1
    options = options[rotation:] + options[:rotation]
    fields = {
        "context": as_prompt(item.context),
        "candidate": item.candidates[0],
        "side": item.side,
        "options": "\n".join(
            f"{letter}. {text}" for letter, text in zip(ascii_uppercase, options, strict=False)
        ),
    }
    template = settings["templates"] or (PAIR_TEMPLATE if is_pair else STORY_TEMPLATE)
    text = _FIELD.sub(lambda field: fields[field[1]], template)
    return Question([*opening, Message(role="user", content=text)], options)
