"""From documents to the coherence pairs of every configuration."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ensue.datasets.passages.configurations import configurations
from ensue.datasets.passages.negatives import choose_negatives
from ensue.datasets.passages.prompts import Passage, RepeatFilter, find_passages
from ensue.datasets.passages.settings import PassageSettings
from ensue.datasets.passages.shortfall import explain_shortfall
from ensue.datasets.passages.splits import divide, draw
from ensue.datasets.samplers import SAMPLERS
from ensue.errors import EnsueError
from ensue.records.documents import Document
from ensue.records.items import Item, write_items

OVER_LIMIT = "contexts beyond max_per_document"
NOT_DRAWN = "contexts not needed to fill and balance the splits"


@dataclass(frozen=True)
class Dataset:
    """`items` is keyed by configuration name and split, as in `items["FW+10", "train"]`."""

    language: str
    settings: PassageSettings
    items: Mapping[tuple[str, str], list[Item]]
    drops: Counter[str]


def build_dataset(
    documents: Iterable[Document],
    language: str,
    settings: PassageSettings,
    drops: Mapping[str, int] | None = None,
    test_ids: Container[str] | None = None,
) -> Dataset:
    """Build every configuration from what `select_documents` returned.

    `drops` is what reading and selection left out, for the data card and the too-small message.
    `test_ids` freeze the split: these documents are for testing, and all others for training.
    """
    losses = Counter(drops or {})
    usable = _passages_by_document(documents, settings, losses)
    test_documents = None
    if test_ids is not None:
        usable.sort(key=lambda passages: passages[0].document not in test_ids)
        test_documents = sum(passages[0].document in test_ids for passages in usable)
    prompts = [len(passages) for passages in usable]
    division = divide(prompts, settings, test_documents)
    if division is None and settings.shrink:
        division = divide(prompts, replace(settings, size="max"), test_documents)
    if division is None and test_documents is not None:
        raise EnsueError(
            f"The frozen split has {sum(prompts[test_documents:]):,} usable contexts for training and "
            f"{sum(prompts[:test_documents]):,} for testing, which is too few. List more documents, "
            "or lower `size` and `test_size`."
        )
    if division is None:
        raise EnsueError(explain_shortfall(prompts, settings, losses))
    losses[NOT_DRAWN] += sum(prompts) - division.train - division.test
    splits = {
        "train": draw(usable[division.test_documents :], division.train),
        "test": draw(usable[: division.test_documents], division.test),
    }
    items = {
        (name, split): pairs
        for split, passages in splits.items()
        for name, pairs in _pair_up(passages, language, settings)
    }
    return Dataset(language, settings, items, +losses)


def write_dataset(folder: Path, dataset: Dataset) -> None:
    """Write `CONFIGURATION/SPLIT.jsonl` for each configuration and split."""
    for (name, split), items in dataset.items.items():
        write_items(folder / name / f"{split}.jsonl", items)


def _passages_by_document(
    documents: Iterable[Document], settings: PassageSettings, drops: Counter[str]
) -> list[list[Passage]]:
    """The documents that give prompts, and the passages of each, both in seeded order."""
    repeats, usable = RepeatFilter(), []
    for document in documents:
        if passages := repeats.unseen(find_passages(document, settings, drops), drops):
            passages.sort(key=lambda passage: settings.lot("draw", passage.id))
            usable.append(passages[: settings.max_per_document])
            drops[OVER_LIMIT] += len(passages) - len(usable[-1])
    return sorted(usable, key=lambda passages: settings.lot("split", passages[0].document))


def _pair_up(
    passages: list[Passage], language: str, settings: PassageSettings
) -> Iterator[tuple[str, list[Item]]]:
    """One split's items in each configuration: the same prompts, labels and order, with other targets."""
    passages = sorted(passages, key=lambda passage: settings.lot("order", passage.id))
    negatives, sampler = choose_negatives(passages, settings), SAMPLERS.load(settings.negatives)
    for configuration in configurations(settings.distances):
        side, wrong = configuration.side, sampler.wrong_targets(negatives, passages, configuration, settings)
        items = []
        for passage in passages:
            id = passage.id
            target, label = (wrong[id], 0) if id in wrong else (passage.true_target(side), 1)
            prompt, target = (passage.prompt, target) if isinstance(target, str) else target
            items.append(Item(id, prompt, (target,), (label,), passage.document, language, side))
        yield configuration.name, items
