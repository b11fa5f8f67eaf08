"""The lines of a file of answers: a table with ids, or lm-evaluation-harness's samples."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ensue.corpora.sheet_files import texts_in
from ensue.corpora.sheets import Columns, header_key, read_sheet
from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.endings import with_following
from ensue.records.items import Item
from ensue.tasks import BINARY

# A log repeats each prompt, shots and all, for every candidate.
MAX_LOG_MEGABYTES = 2048
# Stands between an item's own id and the code for the order in which it was exported.
ORDER_MARK = "~"
_COLUMNS = {
    "choice": Columns(("id", "choice"), ("scores", "candidates", "choices")),
    "scores": Columns(("id", "scores"), ("choice", "candidates", "choices")),
}


class Given(NamedTuple):
    """`id` is None where no item fits. `candidates` give the order of the answer, where the line has them."""

    place: str
    id: str | None
    choice: str = ""
    scores: Any = None
    candidates: Any = None


def exported_id(item: Item) -> str:
    """An id that says in which order the item's candidates stand."""
    return f"{item.id}{ORDER_MARK}{order_code(item)}"


def order_code(item: Item) -> str:
    return digest([item.whole_context, item.candidates], 12)


def options_of(item: Item) -> tuple[str, ...]:
    """A pair is answered as its export asks."""
    return ("no", "yes") if item.task == BINARY else item.candidates


def continuations_of(item: Item) -> tuple[str, ...]:
    """The options as an export poses them: each with the text that follows it."""
    return tuple(with_following(text, item.following) for text in options_of(item))


def option_keys(texts: Sequence[str]) -> tuple[str, ...]:
    """Equal for the same options in any order, whatever their case and punctuation."""
    return tuple(sorted(map(header_key, texts)))


def table_lines(path: Path, language: str, faults: list[str]) -> Iterator[Given]:
    for row in read_sheet(path, _COLUMNS, faults, language):
        listed = row.cells.get("candidates") or row.cells.get("choices") or ""
        candidates, scores = texts_in(listed) or _json(listed), _json(row.cells.get("scores"))
        yield Given(row.place, row.cells.get("id", ""), row.cells.get("choice", ""), scores, candidates)


def _json(cell: str | None) -> Any:
    try:
        return json.loads(cell) if cell else None
    except (ValueError, RecursionError):
        return cell


def is_harness_log(path: Path) -> bool:
    with suppress(OSError, ValueError, RecursionError), path.open("rb") as file:
        first = json.loads(file.readline(2**24))
        return isinstance(first, dict) and "filtered_resps" in first
    return False


def harness_lines(
    path: Path, items: Sequence[Item], needed: Collection[str], per_character: bool
) -> Iterator[Given]:
    """The harness numbers its items itself, so a sample is known by its texts, and then by its id."""
    if path.stat().st_size > MAX_LOG_MEGABYTES * 2**20:
        raise EnsueError(f"{path}: larger than the limit of {MAX_LOG_MEGABYTES} MB.")
    by_options, taken = defaultdict(list), set[str]()
    by_id = {item.id: item for item in items}
    for item in items:
        for keys in {option_keys(options_of(item)), option_keys(continuations_of(item))}:
            by_options[keys].append(item)
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                id, prompt, texts, scores = _sample(json.loads(line), per_character)
            except (ValueError, LookupError, TypeError, AttributeError, ZeroDivisionError) as error:
                raise EnsueError(
                    f"{path}, line {number}: this is no sample of a `multiple_choice` task of the harness."
                ) from error
            alike = by_options.get(option_keys(texts), [])
            named = by_id.get(id) or by_id.get(id.rpartition(ORDER_MARK)[0])
            is_named = named in alike
            if named and is_named and (named.task == BINARY or _is_asked(named, prompt)):
                alike = [named]
            elif len(alike) > 1:
                # Splitting a folder renames stories, so the text counts before an id that may be another's.
                alike = [item for item in alike if _is_asked(item, prompt)]
                if named and is_named and not alike:
                    alike = [named]
            # A file may hold a story twice.
            fitting = min(
                (item.id for item in alike), key=lambda id: (id in taken, id not in needed), default=None
            )
            taken.add(fitting or "")
            yield Given(f"line {number}", fitting, scores=scores, candidates=texts)


def _is_asked(item: Item, prompt: str) -> bool:
    return prompt.endswith(header_key("".join(item.context)))


def _sample(sample: Any, per_character: bool) -> tuple[str, str, list[str], list[float]]:
    """Return a sample's id, the letters of its prompt, and its options with their scores."""
    requests = [(each["arg_0"], each["arg_1"]) for each in sample["arguments"].values()]
    scores = [float(value) for value, _ in sample["filtered_resps"]]
    half = len(requests) // 2
    if requests[0][0] and requests[half:] == [("", text) for _, text in requests[:half]]:
        # For `acc_mutual_info`, the harness asks for each option again without the prompt.
        requests, scores = requests[:half], scores[:half]
    texts = [text.removeprefix(" ") for _, text in requests]
    if per_character:
        scores = [score / len(text) for score, text in zip(scores, texts, strict=True)]
    return str(sample["doc"].get("id")), header_key(requests[0][0]), texts, scores
