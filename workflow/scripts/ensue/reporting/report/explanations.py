"""A table's labels and paired tests, in words that need no other page."""

import re
from collections.abc import Callable, Collection, Iterable

from ensue.audit.findings import p_value
from ensue.audit.store import PairedTest
from ensue.metrics.metric import Metric
from ensue.reporting.table_notes import one_seed_note

CUE = "cue: "
_LANGUAGES = {"EN": "English", "ES": "Spanish", "FR": "French", "IT": "Italian", "PT": "Portuguese"}
_LANGUAGES["ID"] = "Indonesian"
_DOMAINS = {"WIKI": "Wikipedia articles", "TED": "transcripts of TED talks"}
_SIDES = {"FW": "after", "BW": "before"}
# A pattern of labels, and its meaning. The first that fits a label counts.
_MEANINGS: dict[str, Callable[[re.Match[str]], str]] = {
    r"s(\d+)-s(\d+)": lambda m: f"the model sees sentences {m[1]} to {m[2]} of the story",
    r"s(\d+)": lambda m: f"the model sees only sentence {m[1]} of the story",
    r"none": lambda m: "the model sees the endings alone",
    r"([FB]W)([+-])(\d+)": lambda m: (
        f"the true sentence comes just {_SIDES[m[1]]} the passage, and the false one "
        f"{m[3]} sentences {'after' if m[2] == '+' else 'before'} it"
    ),
    r"([FB]W)_OUT": lambda m: (
        f"the true sentence comes just {_SIDES[m[1]]} the passage, and the false one from another document"
    ),
}
# These would mean something else in a user's own table.
_PAPERS_MEANINGS: dict[str, Callable[[re.Match[str]], str]] = {
    r"EN'": lambda m: "the Indonesian stories, machine-translated into English",
    r"ID'": lambda m: "the English stories, machine-translated into Indonesian",
    "|".join(_LANGUAGES): lambda m: _LANGUAGES[m[0]],
    "|".join(_DOMAINS): lambda m: _DOMAINS[m[0]],
    r"(WIKI|TED)-(WIKI|TED)": lambda m: f"trained on {_DOMAINS[m[1]]}, and tested on {_DOMAINS[m[2]]}",
    r"ALL": lambda m: "one model, trained on all five languages",
    r"MONO": lambda m: "a monolingual model, trained and tested on the column's language",
    r"contiguous": lambda m: "the candidate is the sentence that really comes next",
    r"Gold": lambda m: "the story's own ending",
}


def explained(labels: Iterable[str], is_papers: bool = True) -> dict[str, str]:
    """The meaning of each word of these labels that has one."""
    meanings = _MEANINGS | _PAPERS_MEANINGS if is_papers else _MEANINGS
    found: dict[str, str] = {}
    words = [(word, label) for label in labels for word in label.split()]
    for word, label in words:
        # The plus of FW+10 joins nothing.
        parts = re.split(r"\+(?=\D)", word)
        for part in parts:
            for pattern, meaning in meanings.items():
                if match := re.fullmatch(pattern, part):
                    found[part] = meaning(match)
                    break
        # In a user's table, the training sets follow "on".
        if len(parts) > 1 and (is_papers or " on " in label):
            found["+"] = "the training sets are joined"
    return found


def paired_test_in_words(
    test: PairedTest, metric: Metric, tests: int, alpha: float, one_seed: Collection[str] = ()
) -> str:
    """`one_seed` has the labels of the random methods that were run with one seed."""
    first, second = (run_name(label) for label in (test["first"], test["second"]))
    value, low, high = (metric.printed(test[key], "+z") for key in ("value", "low", "high"))
    gap = metric.printed(abs(test["value"]))
    if not float(gap):
        text = f"{first} is level with {second}. "
    else:
        text = f"{first} is {'ahead of' if metric.merit(test['value']) > 0 else 'behind'} {second} by {gap}. "
    text += f"The first minus the second is {value} (95% interval {low} to {high}), on {test['n']:,} items. "
    if single := [label for label in (test["first"], test["second"]) if label in one_seed]:
        text += f"{one_seed_note(' and '.join(single))} "
    alone, corrected = _p_in_words(test["p"]), _p_in_words(test["p_holm"])
    correction = f"corrected for this table's {tests:,} {'tests' if tests > 1 else 'test'}"
    if test["significant"]:
        return f"{text}That is significant: {corrected}, {correction}."
    if test["p"] < alpha:
        return (
            f"{text}That is not significant. By itself it would be ({alone}), and the interval is of this "
            f"pair alone. But among so many tests some come out like that by luck: {corrected}, {correction}."
        )
    return f"{text}That is not significant: it could be luck ({alone} before any correction)."


def reversed_test(test: PairedTest) -> PairedTest:
    """The same test, for a reader who names the second score first."""
    return {
        **test,
        "first": test["second"],
        "second": test["first"],
        "value": -test["value"],
        "low": -test["high"],
        "high": -test["low"],
    }


def _p_in_words(p: float) -> str:
    text = p_value(p)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def run_name(label: str) -> str:
    return f"Context-free baseline ({label.removeprefix(CUE)})" if label.startswith(CUE) else label
