"""Small plans, models and stories for tests."""

import random
from pathlib import Path

from ensue.records.files import write_json
from ensue.records.items import Item
from ensue.studies.plan import Plan

ROOT = Path(__file__).parents[1]
FILLERS = ["the day was one", "she went home", "he went home", "one two three", "two three four"]


def plan(**config):
    return Plan(config, ROOT)


def cells(table, **config):
    """A table's planned cells by row, column and metric."""
    planned = plan(**config).score_tables[table]["cells"]
    return {(c["cell"]["row"], c["cell"]["column"], c["cell"]["metric"]): c["cell"] for c in planned}


def settings(kind, **changes):
    """A kind's defaults, with changes."""
    return dict(plan(models={"toy": {"kind": kind, **changes}}).catalogue.models["toy"].settings)


def record_of(folder):
    write_json(folder / "record.json", {"name": "toy", "revision": None, "folder": str(folder)})
    return folder / "record.json"


def stories(count, seed=0):
    """Stories whose right ending says good, and whose wrong one says bad."""
    rng, items = random.Random(seed), []
    for number in range(count):
        context = (*rng.choices(FILLERS, k=rng.randint(1, 3)), f"{seed} {number}")
        endings = [(f"{rng.choice(FILLERS)} good", 1), (f"{rng.choice(FILLERS)} bad", 0)]
        rng.shuffle(endings)
        candidates, labels = zip(*endings, strict=True)
        items.append(Item(f"{seed}-{number}", context, candidates, labels, f"{seed}-{number}", "en"))
    return items


def pairs(count, seed=0, side="after"):
    """The same task with one candidate to an item, and four items to a document."""
    return [
        Item(story.id, story.context, story.candidates[:1], story.labels[:1], f"{seed}-{n // 4}", "en", side)
        for n, story in enumerate(stories(count, seed))
    ]
