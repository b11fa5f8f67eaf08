"""How many requests and tokens the prompted models of a request will take."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from ensue.models.along_text import are_texts
from ensue.models.language.former_keys import former_keys, former_settings
from ensue.models.language.questions import questions_of
from ensue.models.language.rating import parts_of
from ensue.models.language.reply_store import reply_key, stored_replies
from ensue.models.language.settings import PromptSettings
from ensue.models.language.shots import draw_shots
from ensue.records.items import read_items
from ensue.records.specs import Prompted

# English has about four bytes for each token. Other languages take up to twice as many tokens.
BYTES_PER_TOKEN, TOKENS_PER_MESSAGE = 4, 4


def request_costs(jobs: Sequence[Prompted]) -> str:
    """A question counts once, and not at all if a server's reply to it is stored."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    known: dict[str, set[str]] = {}
    for job in jobs:
        settings, own = cast(PromptSettings, job["settings"]), counts[job["model"]]
        if job["replies"] not in known:
            known[job["replies"]] = {
                key for key, _ in stored_replies(Path(job["replies"]), settings["reply_tokens"])
            }
        shots = draw_shots(read_items(*map(Path, job["train"])), settings["shots"], job["seed"])
        own.setdefault("requests", 0)
        formers = former_settings(settings)
        items = read_items(Path(job["test"]))
        if are_texts(items):
            items = [part for text in items for part in parts_of(text, settings)]
        for question in questions_of(items, shots, settings):
            key = reply_key(question, settings)
            if known[job["replies"]].isdisjoint([key, *former_keys(question, formers)]):
                known[job["replies"]].add(key)
                sizes = (len(each["content"].encode()) // BYTES_PER_TOKEN for each in question.messages)
                own.update(requests=1, tokens=sum(size + TOKENS_PER_MESSAGE for size in sizes))
    return "\n".join(
        f"requests:    {own['requests']:,} to {model}, with about {own['tokens']:,} input tokens"
        for model, own in counts.items()
    )
