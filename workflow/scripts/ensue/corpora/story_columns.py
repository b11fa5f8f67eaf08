"""Which column holds what, in the published story files and in a user's own."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ensue.corpora.cell_templates import TEMPLATE_KEYS, Rewording, headers_in, is_template
from ensue.corpora.sheets import Columns, header_key
from ensue.errors import EnsueError

_KEYS = ("id", "context", "right", "wrong", "endings", "answer", "answer_values")
USUAL_IDS = ("InputStoryid", "story_id", "id")
LONGEST_SERIES = 99


@dataclass(frozen=True)
class StoryColumns:
    """Each name is a header or a template. Without an `answer` column, the first ending is the right one.

    `answer_values` holds what that column says for each ending. By default it counts columns from 1, and
    the endings in one list from 0. With `lists`, every cell must be a list. Unless `labelled`, the answer
    may be absent or empty. `more_context` and `more_endings` continue a series, and may be absent or empty.
    If `is_one_series`, the last sentence that is there is the ending.
    """

    context: tuple[str, ...]
    endings: tuple[str, ...]
    answer: str | None = None
    answer_values: tuple[str, ...] = ()
    ids: tuple[str, ...] = USUAL_IDS
    lists: bool = False
    labelled: bool = True
    more_context: tuple[str, ...] = ()
    more_endings: tuple[str, ...] = ()
    is_one_series: bool = False
    rewording: Rewording = field(default_factory=Rewording)

    @property
    def headers(self) -> Columns:
        texts = tuple(dict.fromkeys(headers_in([*self.context, *self.endings])))
        answer = (self.answer,) if self.answer else ()
        optional = (*headers_in(self.ids), *self.more_context, *self.more_endings)
        return Columns(texts + answer, optional) if self.labelled else Columns(texts, optional + answer)


def _numbered(stem: str, last: int = LONGEST_SERIES, first: int = 1) -> tuple[str, ...]:
    return tuple(f"{stem}{number}" for number in range(first, last + 1))


def _quiz(sentence: str, ending: str, answer: str) -> StoryColumns:
    return StoryColumns(
        _numbered(sentence, 4),
        _numbered(ending, 2),
        answer,
        more_context=_numbered(sentence, first=5),
        more_endings=_numbered(ending, first=3),
    )


KNOWN_COLUMNS = {
    "IndoCloze": StoryColumns(
        _numbered("Kalimat-", 4),
        ("Correct Ending", "Incorrect Ending"),
        more_context=_numbered("Kalimat-", first=5),
        more_endings=_numbered("Incorrect Ending "),
    ),
    "Story Cloze": _quiz("InputSentence", "RandomFifthSentenceQuiz", "AnswerRightEnding"),
    "XStoryCloze": _quiz("input_sentence_", "sentence_quiz", "answer_right_ending"),
    "ROCStories": StoryColumns(
        _numbered("sentence", 4),
        ("sentence5",),
        more_endings=_numbered("sentence", first=6),
        is_one_series=True,
    ),
    "ensue inspect": StoryColumns(("context",), ("candidates",), "label", lists=True),
}


def from_setting(setting: Mapping[str, Any]) -> StoryColumns:
    """Read the `columns` setting: `context` with `right` and `wrong`, or with `endings` and `answer`."""
    given, rewording = named_columns(setting, _KEYS, "{context: [S1, S2], right: Good, wrong: Bad}")
    keys, values = given.keys() - {"id"}, given.get("answer_values", ())
    if keys - {"wrong"} == {"context", "right"}:
        endings, answer = given["right"] + given.get("wrong", ()), None
    elif keys - {"answer_values"} == {"context", "endings", "answer"}:
        endings, (answer,) = given["endings"], given["answer"]
        is_each_own = len(values) == len({value.casefold() for value in values})
        if values and not (is_each_own and len(endings) in (1, len(values))):
            raise EnsueError("columns: `answer_values` needs one value of its own for each of `endings`.")
    else:
        raise EnsueError("columns: give `context` with `right` and `wrong`, or with `endings` and `answer`.")
    plain = [name for name in (*given["context"], *endings, answer) if name and not is_template(name)]
    if len(set(map(header_key, plain))) < len(plain):
        raise EnsueError(f"columns: a header is named twice among {', '.join(plain)}.")
    ids = given.get("id", USUAL_IDS)
    return StoryColumns(given["context"], endings, answer, values, ids, rewording=rewording)


def named_columns(
    setting: Mapping[str, Any], keys: tuple[str, ...], example: str
) -> tuple[dict[str, tuple[str, ...]], Rewording]:
    if not isinstance(setting, Mapping):
        raise EnsueError(f"columns: give a mapping, such as {example}.")
    if unknown := [key for key in setting if key not in keys + TEMPLATE_KEYS]:
        raise EnsueError(
            f"columns: unknown key '{unknown[0]}'. The keys are {', '.join(keys + TEMPLATE_KEYS)}."
        )
    given = {key: _names(key, value) for key, value in setting.items() if key in keys}
    return given, Rewording.of(setting, [name for names in given.values() for name in names])


def _names(key: str, value: Any) -> tuple[str, ...]:
    values = value if isinstance(value, list | tuple) else [value]
    # YAML reads a header such as 1 as a number, which is harmless, and one such as No as false, which is not.
    if not values or any(type(name) not in (str, int) or not str(name).strip() for name in values):
        raise EnsueError(f"columns: `{key}` must be text or a list of it, not {value!r}. Put it in quotes.")
    if len(values) > 1 and key in ("id", "right", "answer", "candidate", "label", "document"):
        raise EnsueError(f"columns: `{key}` takes one header, not {len(values)}.")
    return tuple(str(name).strip() for name in values)
