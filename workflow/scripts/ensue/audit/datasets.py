"""The audit of one dataset."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ensue.audit.baselines import bounded
from ensue.audit.cues import measure_cues
from ensue.audit.flaws import damage, overlap, repeats
from ensue.audit.store import Audit, remembered
from ensue.errors import EnsueError
from ensue.records.items import Item, read_items
from ensue.records.specs import AuditedDataset, AuditSettings
from ensue.sources.checkpoints import model_identity


def audit_items(
    splits: Mapping[str, Sequence[Item]],
    alpha: float = 0.05,
    margin: float = 5.0,
    encoder: Path | None = None,
) -> Audit:
    """Judge the baselines on the last of train, dev and test that has items, and fit them on the first.

    `encoder` is the record of a pretrained model, for the baseline that encodes the candidate.
    """
    splits = {split: splits[split] for split in ("train", "dev", "test") if splits.get(split)}
    if not splits:
        raise EnsueError("A dataset with no items cannot be audited.")
    *earlier, judged = splits
    test, seen = splits[judged], [item for split in earlier for item in splits[split]]
    train = bounded(splits[earlier[0]]) if earlier else []
    return {
        "kind": test[0].task.name,
        "sizes": {split: len(items) for split, items in splits.items()},
        "judged_on": judged,
        "fitted_on": earlier[0] if earlier else None,
        "repeats": repeats(splits),
        "overlap": overlap(seen, test, judged) if seen else None,
        "damage": damage(splits),
        **measure_cues(train, test, alpha, margin, encoder),
    }


def encoder_of(dataset: AuditedDataset, settings: AuditSettings) -> Path | None:
    """The record of the model that encodes its candidates, unless that is skipped or was never fetched."""
    record = Path(dataset.get("encoder", settings.get("encoder", "")))
    return record if record.is_file() else None


def audit_dataset(dataset: AuditedDataset, settings: AuditSettings) -> Audit:
    files, encoder = dataset["files"], encoder_of(dataset, settings)
    identity = [
        list(files),
        settings["alpha"],
        settings["margin"],
        settings.get("code"),
        encoder and model_identity(encoder),
    ]

    def compute() -> Audit:
        splits = {split: read_items(Path(file)) for split, file in files.items()}
        return audit_items(splits, settings["alpha"], settings["margin"], encoder)

    store = Path(dataset["store"]).with_suffix(".encoded.json" if encoder else ".json")
    return remembered(store, files.values(), identity, compute)
