"""Which column holds what, in the published story files and in a user's own."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ensue.corpora import workbook_columns
from ensue.corpora.cell_templates import TEMPLATE_KEYS, Rewording, headers_in, is_template
from ensue.corpora.sheets import Columns, header_key
from ensue.errors import EnsueError

_KEYS = ("id", "context", "following", "right", "wrong", "endings", "answer", "answer_values", "keep")
USUAL_IDS = ("InputStoryid", "story_id", "id")
LONGEST_SERIES = 99


@dataclass(frozen=True)
class StoryColumns:
    """Each name is a header or a template. Without an `answer` column, the first ending is the right one.

    `answer_values` holds what that column says for each ending. By default it counts columns from 1, and
    the endings in one list from 0. With `lists`, every cell must be a list. Unless `labelled`, the answer
    may be absent or empty. `more_context` and `more_endings` continue a series, and may be absent or empty.
    If `is_one_series`, the last sentence that is there is the ending. `following` names the text after
    the endings, and `kept` the columns that are kept as categories. `is_workbook` marks the layouts of the
    workbook that the item audit writes.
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
    following: tuple[str, ...] = ()
    more_following: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()
    has_label_file: bool = False
    is_workbook: bool = False

    @property
    def headers(self) -> Columns:
        texts = tuple(dict.fromkeys(headers_in([*self.context, *self.following, *self.endings])))
        answer = (self.answer,) if self.answer and not self.has_label_file else ()
        optional = (*headers_in(self.ids), *self.more_context, *self.more_endings)
        optional += self.more_following + self.kept
        if self.is_workbook:
            # Without these the stories would silently be split anew.
            required = (*texts, *answer, workbook_columns.SPLIT, workbook_columns.PLACE)
            optional += (workbook_columns.WRITER, workbook_columns.PROBLEMS)
            return Columns((*required, workbook_columns.ID), optional, marker=workbook_columns.ID)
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
    "ensue inspect": StoryColumns(
        ("context",), ("candidates",), "label", lists=True, more_following=("following",)
    ),
}


def workbook_layouts(setting: Mapping[str, Any] | None) -> dict[str, StoryColumns]:
    """The item audit's workbook is read whatever `columns` says, so it can stand in for a user's file."""
    is_verbatim = isinstance(setting, Mapping) and bool(setting.get("verbatim"))
    usual = StoryColumns(
        _numbered(workbook_columns.CONTEXT, 1),
        _numbered(workbook_columns.ENDING, 2),
        workbook_columns.ANSWER,
        ids=(workbook_columns.ID,),
        more_context=_numbered(workbook_columns.CONTEXT, first=2),
        more_endings=_numbered(workbook_columns.ENDING, first=3),
        rewording=Rewording(verbatim=is_verbatim),
        more_following=_numbered(workbook_columns.FOLLOWING),
        kept=kept_columns(setting),
        is_workbook=True,
    )
    # Where some story has no context, the workbook numbers the sentences from 2.
    return {
        "workbook": usual,
        "workbook without context": replace(usual, context=()),
        "workbook without wrong endings": replace(usual, endings=usual.endings[:1]),
    }


def layouts_of(setting: Mapping[str, Any] | None) -> dict[str, StoryColumns]:
    """The sets of columns that a file may have. With nothing but `keep`, they are the known ones."""
    if not setting:
        return KNOWN_COLUMNS
    if isinstance(setting, Mapping) and setting.keys() == {"keep"}:
        return {name: replace(each, kept=kept_columns(setting)) for name, each in KNOWN_COLUMNS.items()}
    return {"columns": from_setting(setting)}


def names_context(setting: Mapping[str, Any] | None) -> bool:
    """Whether the items have a context, as those under the known headers do."""
    if not setting or setting.keys() == {"keep"}:
        return True
    return any(setting.get(key, []) != [] for key in ("context", "following"))


def kept_columns(setting: Mapping[str, Any] | None) -> tuple[str, ...]:
    if not isinstance(setting, Mapping) or "keep" not in setting:
        return ()
    return tuple(dict.fromkeys(_names("keep", setting["keep"])))


def from_setting(setting: Mapping[str, Any]) -> StoryColumns:
    """Read the `columns` setting: `context` with `right` and `wrong`, or with `endings` and `answer`."""
    given, rewording = named_columns(setting, _KEYS, "{context: [S1, S2], right: Good, wrong: Bad}")
    keys, values = given.keys() - {"id", "following", "keep"}, given.get("answer_values", ())
    context, following = given.get("context", ()), given.get("following", ())
    # A minimal pair is a right and a wrong sentence, with no context.
    if keys - {"wrong"} == {"context", "right"} or keys == {"right", "wrong"}:
        endings, answer = given["right"] + given.get("wrong", ()), None
    elif keys - {"answer_values"} == {"context", "endings", "answer"}:
        endings, (answer,) = given["endings"], given["answer"]
        is_each_own = len(values) == len({value.casefold() for value in values})
        if values and not (is_each_own and len(endings) in (1, len(values))):
            raise EnsueError("columns: `answer_values` needs one value of its own for each of `endings`.")
    else:
        raise EnsueError(
            "columns: give `context` with `right` and `wrong`, or with `endings` and `answer`. "
            "Items that have no context take `context: []`."
        )
    plain = [name for name in (*context, *following, *endings, answer) if name and not is_template(name)]
    if len(set(map(header_key, plain))) < len(plain):
        raise EnsueError(f"columns: a header is named twice among {', '.join(plain)}.")
    ids = given.get("id", USUAL_IDS)
    return StoryColumns(
        context,
        endings,
        answer,
        values,
        ids,
        rewording=rewording,
        following=following,
        kept=kept_columns(setting),
    )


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
    if not values and key in ("context", "following", "keep"):
        return ()
    # YAML reads a header such as 1 as a number, which is harmless, and one such as No as false, which is not.
    if not values or any(type(name) not in (str, int) or not str(name).strip() for name in values):
        raise EnsueError(f"columns: `{key}` must be text or a list of it, not {value!r}. Put it in quotes.")
    if len(values) > 1 and key in ("id", "right", "answer", "candidate", "label", "document"):
        raise EnsueError(f"columns: `{key}` takes one header, not {len(values)}.")
    return tuple(str(name).strip() for name in values)
