"""Saved predictions, read together with the groups of their items."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ensue.datasets.copies import is_stock
from ensue.datasets.groups import groups_of
from ensue.datasets.similar_sets import Partition
from ensue.metrics.model_runs import Runs
from ensue.records.items import Item, read_items
from ensue.records.predictions import PredictionLine, given_lines, read_given, read_predictions
from ensue.records.specs import RunDesign
from ensue.tasks import RANKED, task_of_record

# The name of each item's group, by the item's id and document.
Groups = Mapping[tuple[str, str], str]


class RunReader:
    """Reads each cell's runs, and groups each test set, just once.

    With `any_order`, the files may be another program's, and the items are sorted so that they can be paired.
    """

    def __init__(self, any_order: bool = False) -> None:
        self._read = read_given if any_order else read_predictions
        self._groups: dict[str, Groups] = {}
        self._sizes: dict[str, int] = {}
        self._runs: dict[tuple[str, ...], Runs] = {}

    def runs(self, files: Sequence[str], design: RunDesign | None) -> Runs:
        key = tuple(files)
        if key not in self._runs:
            predictions = [self._read(Path(file)) for file in files]
            if design:
                groups, templates = self.groups(design["items"]), design["templates"]
            else:
                groups, templates = groups_of_lines(given_lines(Path(files[0]))), 1
            names = [groups.get((each.item, each.document), each.document) for each in predictions[0]]
            self._runs[key] = Runs(predictions, names, templates)
        return self._runs[key]

    def size(self, file: str) -> int:
        if file not in self._sizes:
            self._sizes[file] = len(read_items(Path(file)))
        return self._sizes[file]

    def groups(self, file: str) -> Groups:
        if file not in self._groups:
            self._groups[file] = groups_of_items(read_items(Path(file)))
        return self._groups[file]


def is_one_seed(files: Sequence[str], design: RunDesign | None) -> bool:
    """Whether a method that depends on its seed was run with just one."""
    return design is not None and design["is_random"] and len(files) == design["templates"]


def groups_of_items(items: Sequence[Item]) -> Groups:
    return {(item.id, item.document): group for item, group in zip(items, groups_of(items), strict=True)}


def groups_of_lines(lines: Iterable[PredictionLine]) -> Groups:
    """Without their contexts, items are kin by their document, their right candidate or all their candidates.

    A pair's lone candidate does not count, as it may be borrowed from any other document.
    """
    lines_of = defaultdict(list)
    for line in lines:
        lines_of[line["item"], line["document"]].append(line)
    documents = sorted({document for _, document in lines_of})
    position = {document: at for at, document in enumerate(documents)}
    holders: dict[frozenset[str | None], set[int]] = defaultdict(set)
    for (_, document), own in lines_of.items():
        task = task_of_record(own[0].get("task", ""), len(own))
        if task == RANKED and all(isinstance(line["candidate"], str) for line in own):
            holders[frozenset(line["candidate"] for line in own)].add(position[document])
            holders[frozenset(line["candidate"] for line in own if line["label"])].add(position[document])
    partition = Partition(len(documents))
    for first, *others in holders.values():
        if not is_stock(1 + len(others), len(documents)):
            for other in others:
                partition.join(first, other)
    names = {}
    for part in partition.parts():
        # Many small links can still chain most of a dataset, as where each answer is one of a few words.
        is_chain = is_stock(len(part), len(documents))
        for at in part:
            names[documents[at]] = documents[at] if is_chain else documents[min(part)]
    return {(item, document): names[document] for item, document in lines_of}
