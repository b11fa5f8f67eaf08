"""Replies of format 1 whose `parameters` held a server's key, which is part of the name they are stored by.

Such `parameters` are now refused. The study's earlier runs still say what they were.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ensue.models.language.questions import Question
from ensue.models.language.reply_store import reply_key
from ensue.models.language.settings import PromptSettings
from ensue.records.credentials import without_keys
from ensue.records.files import read_json

RUNS = Path("results/runs")


def former_settings(settings: PromptSettings) -> list[PromptSettings]:
    """`settings` as they were before the user took a key out of their `parameters`."""
    found: list[PromptSettings] = []
    for file in sorted(RUNS.glob("*-prompt-*/**/run.json")):
        with suppress(ValueError, KeyError):
            then = read_json(file)["settings"]["parameters"]
            former: PromptSettings = {**settings, "parameters": then}
            had_key = without_keys(then) != then
            is_same = _filled(without_keys(then)) == _filled(settings["parameters"])
            if had_key and is_same and former not in found:
                found.append(former)
    return found


def former_keys(question: Question, formers: Sequence[PromptSettings], identity: object = None) -> list[str]:
    return [reply_key(question, former, identity) for former in formers]


def _filled(value: Any) -> Any:
    """A group such as `extra_headers` that held only the key may have been deleted with it."""
    if not isinstance(value, Mapping):
        return value
    parts = {name: _filled(part) for name, part in value.items()}
    return {name: part for name, part in parts.items() if part != {}}
