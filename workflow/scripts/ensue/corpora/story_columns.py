"""Which column holds what, in the published story files and in a user's own."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ensue.corpora.sheets import Columns, header_key
from ensue.errors import EnsueError

_KEYS = ("id", "context", "right", "wrong", "endings", "answer", "answer_values")
_USUAL_IDS = ("InputStoryid", "story_id", "id")


@dataclass(frozen=True)
class StoryColumns:
    """Without an `answer` column, the first ending is the right one.

    `answer_values` holds what that column says for each ending. With `lists`, a cell is a JSON list
    of sentences, and the answer counts from 0. Unless `labelled`, the answer may be absent or empty.
    """

    context: tuple[str, ...]
    endings: tuple[str, ...]
    answer: str | None = None
    answer_values: tuple[str, ...] = ("1", "2")
    ids: tuple[str, ...] = _USUAL_IDS
    lists: bool = False
    labelled: bool = True

    @property
    def headers(self) -> Columns:
        texts, answer = (*self.context, *self.endings), (self.answer,) if self.answer else ()
        return Columns(texts + answer, self.ids) if self.labelled else Columns(texts, self.ids + answer)


def _numbered(stem: str, count: int) -> tuple[str, ...]:
    return tuple(f"{stem}{number}" for number in range(1, count + 1))


KNOWN_COLUMNS = {
    "IndoCloze": StoryColumns(_numbered("Kalimat-", 4), ("Correct Ending", "Incorrect Ending")),
    "Story Cloze": StoryColumns(
        _numbered("InputSentence", 4), _numbered("RandomFifthSentenceQuiz", 2), "AnswerRightEnding"
    ),
    "XStoryCloze": StoryColumns(
        _numbered("input_sentence_", 4), _numbered("sentence_quiz", 2), "answer_right_ending"
    ),
    "ROCStories": StoryColumns(_numbered("sentence", 4), ("sentence5",)),
    "ensue inspect": StoryColumns(("context",), ("candidates",), "label", lists=True),
}


def from_setting(setting: Mapping[str, Any]) -> StoryColumns:
    """Read the `columns` setting: `context` with `right` and `wrong`, or with `endings` and `answer`."""
    if not isinstance(setting, Mapping):
        raise EnsueError("columns: give a mapping, such as {context: [S1, S2], right: Good, wrong: Bad}.")
    if unknown := [key for key in setting if key not in _KEYS]:
        raise EnsueError(f"columns: unknown key '{unknown[0]}'. The keys are {', '.join(_KEYS)}.")
    given = {key: _names(key, value) for key, value in setting.items()}
    keys = given.keys() - {"id"}
    ids = given.get("id", _USUAL_IDS)
    if keys - {"wrong"} == {"context", "right"}:
        columns = StoryColumns(given["context"], given["right"] + given.get("wrong", ()), ids=ids)
    elif keys - {"answer_values"} == {"context", "endings", "answer"}:
        values = given.get("answer_values", _numbered("", len(given["endings"])))
        if not len(values) == len({value.casefold() for value in values}) == len(given["endings"]):
            raise EnsueError("columns: `answer_values` needs one value of its own for each of `endings`.")
        columns = StoryColumns(given["context"], given["endings"], given["answer"][0], values, ids)
    else:
        raise EnsueError("columns: give `context` with `right` and `wrong`, or with `endings` and `answer`.")
    required = columns.headers.required
    if len(set(map(header_key, required))) < len(required):
        raise EnsueError(f"columns: a header is named twice among {', '.join(required)}.")
    return columns


def _names(key: str, value: Any) -> tuple[str, ...]:
    values = value if isinstance(value, list | tuple) else [value]
    # YAML reads a header such as 1 as a number, which is harmless, and one such as No as false, which is not.
    if not values or any(type(name) not in (str, int) or not str(name).strip() for name in values):
        raise EnsueError(f"columns: `{key}` must be text or a list of it, not {value!r}. Put it in quotes.")
    if len(values) > 1 and key in ("id", "right", "answer"):
        raise EnsueError(f"columns: `{key}` takes one header, not {len(values)}.")
    return tuple(str(name).strip() for name in values)
