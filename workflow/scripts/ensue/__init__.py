"""Ensue measures whether language models can tell what follows. See docs/reference/api.md."""

from importlib import import_module
from typing import Any

# Each is imported at its first use, so that planning loads neither pandas nor PyTorch.
_PUBLIC = {
    "EnsueError": "errors",
    "evaluate": "direct.evaluation",
    "coherence": "direct.coherence",
    "Evaluation": "direct.results",
    "Item": "records.items",
    "read_items": "records.items",
    "Reading": "corpora.reading",
    "Segmenter": "corpora.segmentation",
    "document_reader": "corpora.formats",
    "read_pairs": "corpora.released_pairs",
    "read_stories": "corpora.stories",
    "paired_test": "metrics.significance",
    "split_stories": "datasets.stories.splits",
    "PassageSettings": "datasets.passages.settings",
    "select_documents": "datasets.passages.document_selection",
    "build_dataset": "datasets.passages.pairs",
    "export_dataset": "datasets.export.passages",
    "Scorer": "models.scorer",
    "audit_items": "audit.datasets",
    "TrainedRun": "scoring",
    "load_run": "scoring",
    "load_predictions": "reporting.frames",
    "load_table": "reporting.frames",
}
__all__ = sorted(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'ensue' has no attribute {name!r}")
    return getattr(import_module(f"ensue.{_PUBLIC[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_PUBLIC})
