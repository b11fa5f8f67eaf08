"""Which files hold the stories of each task, language and split."""

from collections.abc import Sequence

from ensue.records.items import SPLITS
from ensue.records.specs import CellSource, DescriptionSpec
from ensue.studies.catalogue import Catalogue
from ensue.studies.cell_sources import cell_source, missing
from ensue.studies.data.datasets import Dataset
from ensue.studies.generation.settings import GenerationSettings
from ensue.studies.generation.stages import find_rocstories


def plan_sizes(spec: DescriptionSpec, catalogue: Catalogue) -> dict[str, CellSource]:
    """Return a source named `TASK LANGUAGE SPLIT` for each cell."""
    sources, rocstories = {}, find_rocstories(GenerationSettings(catalogue), catalogue)
    for label, name in spec["datasets"].items():
        dataset = catalogue.datasets[name]
        classification = {split: _splits(dataset, [split]) for split in SPLITS}
        generation = dict(classification)
        if rocstories and rocstories.dataset == dataset:
            whole = cell_source({"source": rocstories.file}, deviations=[rocstories.deviation])
            whole["columns"] = rocstories.spec["columns"]
            generation["train"] = missing(rocstories.lacking) if rocstories.lacking else whole
            generation["dev"] = _splits(dataset, ["train", "dev"])
        for task, by_split in {"classification": classification, "generation": generation}.items():
            for split, planned in by_split.items():
                sources[f"{task} {label} {split}"] = catalogue.left_out(name) or planned
    return sources


def _splits(dataset: Dataset, splits: Sequence[str]) -> CellSource:
    for split in filter(dataset.lacking.__contains__, splits):
        return missing(dataset.lacking[split])
    return cell_source({split: dataset.file(split) for split in splits}, deviations=[dataset.deviation])
