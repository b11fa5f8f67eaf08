"""Adding a round's key and sheets to the store. A file that is there is never written again."""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ensue.ratings.keys import Key, read_key, write_key
from ensue.ratings.sampling import draw_key
from ensue.ratings.store import Store
from ensue.ratings.tasks import TASKS
from ensue.ratings.workbook import write_workbook
from ensue.records.files import write_text
from ensue.records.specs import Evaluation

logger = logging.getLogger(__name__)


def export_sheets(receipt: Path, evaluation: Evaluation) -> None:
    """`receipt` tells the user what to send out."""
    store, name, pinned = Store(Path(evaluation["folder"])), evaluation["name"], evaluation["round"]
    key = read_key(store.key(name, pinned)) if pinned else draw_key(evaluation)
    key_file = store.key(name, key.round)
    if key_file.exists():
        key = read_key(key_file)
    else:
        write_key(key_file, key)
    sheets = [store.sheet(name, key.round, rater) for rater in range(1, evaluation["raters"] + 1)]
    for rater, sheet in enumerate(sheets, 1):
        if not sheet.exists():
            write_workbook(sheet, key, rater)
    store.returned.mkdir(exist_ok=True)
    remarks = list(_remarks(key, evaluation, store))
    paragraphs = [
        f"# {TASKS[key.task].title}: {name}, round {key.round}",
        f"Send each rater one sheet, of {len(key.entries)} rows:",
        "\n".join(f"- `{sheet}`" for sheet in sheets),
        "Keep the key from the raters, and keep a copy of it:",
        f"- `{key_file}`",
        f"Put filled sheets in `{store.returned}`, under any name, or fill them in where they are.",
        *remarks,
    ]
    write_text(receipt, "\n\n".join(paragraphs) + "\n")
    logger.warning("\n".join([f"{name}: send each rater one of {', '.join(map(str, sheets))}.", *remarks]))


def _remarks(key: Key, evaluation: Evaluation, store: Store) -> Iterator[str]:
    if earlier := [file.stem for file in store.key_files(evaluation["name"]) if file.stem != key.round]:
        yield f"Other rounds, with other texts, are kept beside this one: {', '.join(earlier)}."
    if evaluation["round"]:
        return
    for name, source in evaluation["parts"].items():
        if not source["files"]:
            yield f"These sheets lack {name}. {source['labels']['note']}"
    sizes = Counter(entry.truth if key.task == "analysis" else entry.part for entry in key.entries)
    fewest = min(sizes[0], sizes[1]) if key.task == "analysis" else min(sizes.values())
    if fewest < evaluation["size"]:
        yield f"There were only {fewest} to draw from, where {evaluation['size']} were wanted."
