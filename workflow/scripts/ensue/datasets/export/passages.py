"""A dataset in the authors' layout, for use outside Ensue."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ensue.corpora.drops import TextAccount
from ensue.corpora.released_pairs import write_pairs
from ensue.datasets.export.data_card import data_card
from ensue.datasets.passages.configurations import Configuration
from ensue.datasets.passages.pairs import Dataset
from ensue.datasets.split_files import SplitRow, write_split_file
from ensue.records.files import write_text


def export_dataset(
    folder: Path,
    dataset: Dataset,
    *,
    name: str,
    source: str,
    licence: str,
    facts: Mapping[str, str],
    text: TextAccount | None = None,
    warnings: Sequence[str] = (),
) -> None:
    """Write `forward/10/train.tsv` and the others, `split.csv`, and then the data card as `README.md`."""
    card = folder / "README.md"
    # The card marks a finished export, so an earlier one must not outlive a failure.
    card.unlink(missing_ok=True)
    for (configuration, split), items in dataset.items.items():
        write_pairs(folder / Configuration.named(configuration).released_folder / f"{split}.tsv", items)
    documents = {(split, item.document) for (_, split), items in dataset.items.items() for item in items}
    write_split_file(folder / "split.csv", (SplitRow(id, split) for split, id in sorted(documents)))
    write_text(card, data_card(dataset, name, source, licence, facts, text, warnings))
