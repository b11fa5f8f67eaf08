"""Coherence pairs that a user has ready, in a table with any headers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ensue.corpora.cell_templates import headers_in, is_template
from ensue.corpora.released_pairs import read_pairs
from ensue.corpora.sheets import Columns, NoHeaderError, SheetError, read_sheet, tidy
from ensue.corpora.stories import id_in, plain_answer, sentences_in, with_unique_ids
from ensue.corpora.story_columns import named_columns
from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.items import Item, Side

USUAL = {name: name for name in ("context", "candidate", "label", "id", "document")}
_LABELS: dict[int | str, int] = {1: 1, 0: 0, "true": 1, "false": 0, "yes": 1, "no": 0}


def read_pair_table(path: Path, language: str, side: Side, columns: Mapping[str, Any] | None) -> list[Item]:
    """Without `columns`, a file may also be in the coherence authors' layout, which has no header."""
    setting = {**USUAL, **columns} if isinstance(columns, Mapping) else columns or USUAL
    given, rewording = named_columns(setting, (*USUAL,), "{context: PROMPT, candidate: TARGET, label: CLASS}")
    if not given["context"]:
        raise EnsueError("columns: a pair needs a `context`.")
    needed = headers_in([*given["context"], *given["candidate"], *given["label"]])
    layout = Columns(tuple(dict.fromkeys(needed)), headers_in([*given["id"], *given["document"]]))
    pairs, faults, (label,) = [], list[str](), given["label"]
    try:
        for row in read_sheet(path, {"pairs": layout}, faults, language):
            problems: list[str] = []
            context, candidate, answer = (
                sentences_in(row, given[key], rewording, problems)
                for key in ("context", "candidate", "label")
            )
            if len(context) == 1 and not (is_template(given["context"][0]) or rewording.replace):
                lines = row.untidied.get(given["context"][0], "").splitlines()
                context = tuple(filter(None, map(tidy, lines))) if lines[1:] else context
            if answer and not problems and plain_answer(answer[0]) not in _LABELS:
                problems.append(
                    f"'{label}' must be 1 or 0, not {answer[0][:50]!r}. `values` maps others to these."
                )
            if candidate[1:]:
                problems.append("a pair has one candidate. Give items that have several as `stories`.")
            faults += (f"{row.place}: {problem}" for problem in problems)
            if not faults:
                id = id_in(row, given["id"]) or digest([context, candidate], 12)
                # As in the authors' ids. Pairs of one context are no independent evidence.
                document = id_in(row, given["document"]) or ("#" in id and id.partition("#")[0])
                labels = (_LABELS[plain_answer(answer[0])],)
                pairs.append(
                    Item(id, context, candidate, labels, document or digest(context, 12), language, side)
                )
    except NoHeaderError as error:
        advice = f"{error} Use the headers {', '.join(layout.required)}, or name your own with `columns`."
        if columns:
            raise EnsueError(advice) from error
        try:
            return read_pairs(path, language, side)
        except EnsueError as other:
            raise EnsueError(f"{advice}\nNor is it in the coherence authors' layout: {other}") from other
    if faults:
        raise SheetError(faults)
    if not pairs:
        raise EnsueError(f"{path}: the file holds no pairs.")
    return with_unique_ids(pairs)
