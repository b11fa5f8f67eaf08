"""The audit of one dataset."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ensue.audit.cues import measure_cues
from ensue.audit.flaws import damage, overlap, repeats
from ensue.audit.store import Audit, remembered
from ensue.datasets.derived import sample
from ensue.errors import EnsueError
from ensue.records.items import Item, read_items
from ensue.records.layouts import AuditedDataset, AuditSettings

# More would take minutes and reveal no other cue.
TRAINING_ITEMS = 20_000


def audit_items(splits: Mapping[str, Sequence[Item]], alpha: float = 0.05, margin: float = 5.0) -> Audit:
    """Judge the baselines on the last of train, dev and test that has items, and fit them on the first."""
    splits = {split: splits[split] for split in ("train", "dev", "test") if splits.get(split)}
    if not splits:
        raise EnsueError("A dataset with no items cannot be audited.")
    *earlier, judged = splits
    test, seen = splits[judged], [item for split in earlier for item in splits[split]]
    train = _bounded(splits[earlier[0]]) if earlier else []
    return {
        "kind": "pairs" if len(test[0].candidates) == 1 else "stories",
        "sizes": {split: len(items) for split, items in splits.items()},
        "judged_on": judged,
        "fitted_on": earlier[0] if earlier else None,
        "documents": len({item.document for item in test}),
        "repeats": repeats(splits),
        "overlap": overlap(seen, _bounded(seen), test, judged) if seen else None,
        "damage": damage(splits),
        **measure_cues(train, test, alpha, margin),
    }


def audit_dataset(dataset: AuditedDataset, settings: AuditSettings) -> Audit:
    files = dataset["files"]

    def compute() -> Audit:
        splits = {split: read_items(Path(file)) for split, file in files.items()}
        return audit_items(splits, settings["alpha"], settings["margin"])

    return remembered(Path(dataset["store"]), files.values(), [list(files), settings], compute)


def _bounded(items: Sequence[Item]) -> Sequence[Item]:
    return items if len(items) <= TRAINING_ITEMS else sample(items, TRAINING_ITEMS)
