"""One line of another program's answers as a score for each candidate."""

from collections.abc import Sequence

from ensue.corpora.answer_files import Given, continuations_of, option_keys, options_of
from ensue.corpora.sheet_files import whole_number
from ensue.corpora.sheets import header_key, tidy
from ensue.records.items import Item
from ensue.tasks import BINARY


def is_by_text(line: Given, item: Item) -> bool:
    """Whether a choice can only be the text of an option."""
    if line.scores is not None or whole_number(line.choice) in range(len(options_of(item))):
        return False
    return bool(line.choice and _with_text(_as_candidate(line.choice, item), options_of(item)))


def scores_of(line: Given, item: Item, has_texts: bool) -> tuple[float, ...]:
    """Return scores in the order of `item`, or raise ValueError. A pair has one, which is above 0 for yes.

    `has_texts` says that the file gives some choices by their text, so that a number may be a text too.
    """
    is_pair, options = item.task == BINARY, options_of(item)
    if line.candidates is not None and not is_pair:
        options = tuple(map(str, line.candidates)) if isinstance(line.candidates, list) else ()
        options = tuple(_as_candidate(text, item) for text in options)
        if option_keys(options) != option_keys(item.candidates):
            raise ValueError(f"its candidates are not those of item {item.id}.")
    if line.scores is not None:
        scores = _given_scores(line, item)
    elif line.choice:
        chosen = _chosen(_as_candidate(line.choice, item), options, has_texts)
        scores = [float(at in chosen) for at in range(len(options))]
    elif is_pair:
        raise ValueError("a pair needs a `choice`: 1 if it belongs, and else 0.")
    else:
        # No answer is a tie, which counts as wrong.
        scores = [0.0] * len(options)
    if is_pair:
        return (scores[-1] - sum(scores[:-1]),)
    if line.candidates is None:
        return tuple(scores)
    return tuple(scores[_with_text(text, options)[0]] for text in item.candidates)


def _as_candidate(text: str, item: Item) -> str:
    """An export's choices end in the text that follows the candidates."""
    places = _with_text(text, continuations_of(item)) if item.following else []
    return options_of(item)[places[0]] if places else text


def _given_scores(line: Given, item: Item) -> list[float]:
    scores, size = line.scores if isinstance(line.scores, list) else [line.scores], len(options_of(item))
    if not all(type(each) in (int, float) and abs(each) < 1e300 for each in scores):
        raise ValueError("`scores` must be a list of finite numbers.")
    if len(scores) not in (size, len(item.candidates)):
        raise ValueError(f"`scores` has {len(scores)} numbers, and item {item.id} has {size} choices.")
    return list(map(float, scores))


def _chosen(choice: str, options: Sequence[str], has_texts: bool) -> list[int]:
    """Return the places of a choice. A text that two options have chooses both, which is a tie."""
    number, places = whole_number(choice), _with_text(choice, options)
    if number is not None and number < len(options):
        if has_texts and places and number not in places:
            raise ValueError(
                f"`choice` is {choice!r}, which is the place of one candidate and the text of another. "
                "Give every choice by its place, or give `scores`."
            )
        return [number]
    if not places:
        raise ValueError(
            f"`choice` counts from 0 to {len(options) - 1} or is a candidate's text, and is {choice[:50]!r}."
        )
    if len({tidy(options[at]) for at in places}) > 1:
        raise ValueError(f"`choice` is {choice[:50]!r}, which fits several candidates. Copy one exactly.")
    return places


def _with_text(text: str, options: Sequence[str]) -> list[int]:
    """Options that differ only in case or punctuation are told apart by their exact text."""
    exact = [at for at, option in enumerate(options) if tidy(option) == tidy(text)]
    return exact or [at for at, option in enumerate(options) if header_key(option) == header_key(text)]
