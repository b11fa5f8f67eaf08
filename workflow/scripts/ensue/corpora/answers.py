"""Another program's answers: lines with an id and a choice or scores, or lm-evaluation-harness's samples."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ensue.corpora import sheet_files
from ensue.corpora.sheets import Columns, SheetError, header_key, read_sheet
from ensue.errors import EnsueError
from ensue.records.items import Item

NAMED_IDS = 10
# A log repeats each prompt, shots and all, for every candidate.
MAX_LOG_MEGABYTES = 2048
_COLUMNS = {
    "choice": Columns(("id", "choice"), ("scores", "candidates")),
    "scores": Columns(("id", "scores"), ("choice", "candidates")),
}


class Given(NamedTuple):
    """`id` is None where no item fits. `candidates` give the order of `scores`, where the line has them."""

    place: str
    id: str | None
    choice: str = ""
    scores: Any = None
    candidates: Any = None


def read_answers(
    path: Path, items: Sequence[Item], needed: Sequence[str], per_character: bool = False
) -> dict[str, tuple[float, ...]]:
    """Return the scores of the `needed` ids, in the order that their candidates have among `items`."""
    by_id, faults = {item.id: item for item in items}, list[str]()
    lines = _samples(path, by_id, per_character) if _is_log(path) else _lines(path, faults)
    found: dict[str, tuple[float, ...]] = {}
    seen, repeated, unknown = set[str](), list[str](), list[str]()
    for line in lines:
        if line.id is None or line.id not in by_id:
            unknown.append(line.place if line.id is None else line.id or '""')
            continue
        repeated += [line.id] * (line.id in seen)
        seen.add(line.id)
        try:
            found[line.id] = _scores(line, by_id[line.id])
        except ValueError as error:
            faults.append(f"{line.place}: {error}")
    missing = [id for id in needed if id not in seen]
    kinds = {"missing": missing, "repeated": list(dict.fromkeys(repeated)), "unknown": unknown}
    named = [f"{path}: {kind} ids ({len(ids):,}): {_listed(ids)}." for kind, ids in kinds.items() if ids]
    if named or faults:
        raise SheetError([*named, *faults])
    return {id: found[id] for id in needed}


def _listed(ids: Sequence[str]) -> str:
    return ", ".join(id[:80] for id in ids[:NAMED_IDS]) + (", …" if len(ids) > NAMED_IDS else "")


def _lines(path: Path, faults: list[str]) -> Iterator[Given]:
    for row in read_sheet(path, _COLUMNS, faults):
        scores, candidates = (_json(row.cells.get(name)) for name in ("scores", "candidates"))
        yield Given(row.place, row.cells.get("id", ""), row.cells.get("choice", ""), scores, candidates)


def _json(cell: str | None) -> Any:
    try:
        return json.loads(cell) if cell else None
    except (ValueError, RecursionError):
        return cell


def _scores(line: Given, item: Item) -> tuple[float, ...]:
    """A pair is answered as its export asks, with no and yes, or by one score that is above 0 for yes."""
    size, is_pair = max(2, len(item.candidates)), len(item.candidates) == 1
    if line.scores is not None:
        scores = line.scores if isinstance(line.scores, list) else [line.scores]
        if not all(type(each) in (int, float) and abs(each) < 1e300 for each in scores):
            raise ValueError("`scores` must be a list of finite numbers.")
        if len(scores) not in (size, len(item.candidates)):
            raise ValueError(f"`scores` has {len(scores)} numbers, and item {item.id} has {size} choices.")
    elif not line.choice:
        # No answer is a tie, which counts as wrong. A pair has no tie.
        if is_pair:
            raise ValueError("a pair needs a `choice`: 1 if it belongs, and else 0.")
        scores = [0] * size
    else:
        choice = sheet_files.whole_number(line.choice)
        if choice not in range(size):
            raise ValueError(f"`choice` counts from 0 to {size - 1}, and is {line.choice[:50]!r}.")
        scores = [at == choice for at in range(size)]
    if is_pair:
        return (float(scores[-1] - sum(scores[:-1])),)
    if line.candidates is None:
        return tuple(map(float, scores))
    texts = [header_key(str(text)) for text in line.candidates] if isinstance(line.candidates, list) else []
    if sorted(texts) != _choices(item):
        raise ValueError(f"its candidates are not those of item {item.id}.")
    # Candidates that differ only in case or punctuation are told apart by their exact text.
    exact = [str(text).strip() for text in line.candidates]
    places = (
        exact.index(text.strip()) if text.strip() in exact else texts.index(header_key(text))
        for text in item.candidates
    )
    return tuple(float(scores[place]) for place in places)


def _choices(item: Item) -> list[str]:
    return sorted(map(header_key, item.candidates if len(item.candidates) > 1 else ("no", "yes")))


def _is_log(path: Path) -> bool:
    with suppress(OSError, ValueError, RecursionError), path.open("rb") as file:
        first = json.loads(file.readline(2**24))
        return isinstance(first, dict) and "filtered_resps" in first
    return False


def _samples(path: Path, items: Mapping[str, Item], per_character: bool) -> Iterator[Given]:
    """The harness numbers its items itself, so a sample is known by its texts, and then by its id."""
    if path.stat().st_size > MAX_LOG_MEGABYTES * 2**20:
        raise EnsueError(f"{path}: larger than the limit of {MAX_LOG_MEGABYTES} MB.")
    by_choices, taken = defaultdict(list), set[str]()
    for item in items.values():
        by_choices[tuple(_choices(item))].append(item)
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                sample = json.loads(line)
                requests = [(each["arg_0"], each["arg_1"]) for each in sample["arguments"].values()]
                texts = [text.removeprefix(" ") for _, text in requests]
                scores = [float(value) for value, _ in sample["filtered_resps"]]
                if per_character:
                    scores = [score / len(text) for score, text in zip(scores, texts, strict=True)]
                id, prompt = str(sample["doc"].get("id")), header_key(requests[0][0])
            except (ValueError, LookupError, TypeError, AttributeError, ZeroDivisionError) as error:
                raise EnsueError(
                    f"{path}, line {number}: this is no sample of a `multiple_choice` task of the harness."
                ) from error
            alike = by_choices.get(tuple(sorted(map(header_key, texts))), [])
            if id in items and _choices(items[id]) == sorted(map(header_key, texts)):
                alike = [items[id]]
            elif len(alike) > 1:
                alike = [item for item in alike if prompt.endswith(header_key("".join(item.context)))]
            # A test set may hold a story twice.
            fitting = min((item.id for item in alike), key=taken.__contains__, default=None)
            taken.add(fitting or "")
            yield Given(f"line {number}", fitting, scores=scores, candidates=texts)
