"""Small tables of rated texts. The texts and the ratings are drawn at random, and no person gave them."""

import csv
import random
from pathlib import Path

from ensue.corpora.rated_items import rated_item
from ensue.records.predictions import predictions_of

COLUMNS = {"id": "Key", "text": "Essay", "ratings": ["R1", "R2"], "source": "Prompt", "system": "Author"}


def rows(sources=8, systems=4, seed=0):
    rng, found = random.Random(seed), []
    for source in range(sources):
        for system in range(systems):
            quality = rng.randint(1, 3) + system // 2
            sentences = [
                " ".join(f"w{rng.randrange(60)}" for _ in range(rng.randint(4, 9))).capitalize() + "."
                for _ in range(4)
            ]
            row = {"Key": f"{source}-{system}", "Prompt": f"prompt {source}", "Author": f"m{system}"}
            row |= {"Essay": " ".join(sentences), "R1": quality, "R2": quality + rng.randint(0, 1)}
            row |= {"theirs": quality + rng.gauss(0, 0.5), "part": "test" if source % 2 else "dev"}
            found.append(row)
    return found


def write(name, table):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(table[0]))
        writer.writeheader()
        writer.writerows(table)
    return str(name)


def config(table, models=None, **entry):
    """A study whose table `essays/table` has the scores under `theirs`, unless it is given other models."""
    models = models or {"theirs": {"kind": "predictions", "column": "theirs"}}
    if "path" not in entry:
        entry["test"] = "essays.csv"
    write("essays.csv", table)
    essays = {"language": "en", "columns": COLUMNS, "models": list(models), **entry}
    return {"texts": {"essays": essays}, "models": models}


def predictions(scores, ratings, sources=None, systems=None, words=None):
    blank = [""] * len(scores)
    columns = zip(ratings, sources or blank, systems or blank, words or [1] * len(scores), strict=True)
    items = [
        rated_item(str(at), "word " * length, [rating], "en", str(source), str(system))
        for at, (rating, source, system, length) in enumerate(columns)
    ]
    return predictions_of(items, [(score,) for score in scores])
