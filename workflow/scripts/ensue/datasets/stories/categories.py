"""Finding the kept columns of a dataset's items in the files that they were read from."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ensue.corpora.stories import read_stories
from ensue.datasets.stories.collection import read_collection
from ensue.datasets.stories.splits import merged_stories
from ensue.records.categories import write_categories
from ensue.records.items import read_items


def list_categories(table: Path, items: Path, spec: Mapping[str, Any], output: Path) -> None:
    """The stories are read as they were for `items`, so that they get the same ids."""
    if spec["collection"]:
        writers = read_collection(Path(spec["collection"]), spec["language"], spec["columns"])
        stories, *_ = merged_stories(writers)
    else:
        stories = read_stories(table, spec["language"], spec["columns"])
    by_id = {story.id: story.categories for story in stories}
    write_categories(output, (replace(item, categories=by_id[item.id]) for item in read_items(items)))
