"""What goes into the export of a story dataset or a corpus."""

from pathlib import Path

from ensue.errors import EnsueError
from ensue.records.specs import Export
from ensue.studies.catalogue import Catalogue
from ensue.studies.data.stories import LISTED


def export_spec(name: str, catalogue: Catalogue) -> Export:
    """Return what `ensue.datasets.export.hub` writes. `files` is keyed by configuration, then by split."""
    if corpus := catalogue.corpora.by_name.get(name):
        datasets = {each: corpus.dataset(each) for each in corpus.configurations}
        files = {each: {split: data.file(split) for split in data.splits} for each, data in datasets.items()}
        language, origin, licence = corpus.language, corpus.deviation, corpus.licence
    else:
        stories = catalogue.datasets[name]
        if stories.lacking:
            raise EnsueError(
                f"{name} cannot be exported. {' '.join(dict.fromkeys(stories.lacking.values()))}"
            )
        files = {"default": {split: stories.file(split) for split in stories.splits}}
        language, origin, licence = stories.language, stories.deviation, ""
        datasets = {"default": stories}
    origin = origin or "the data of the paper that Ensue rebuilds, under its authors' terms"
    spec: Export = {
        "name": name,
        "language": language,
        "origin": origin,
        "licence": licence,
        "files": files,
    }
    if any(Path(data.listed).stem == LISTED for data in datasets.values()):
        spec["is_shuffled"] = True
    if not corpus and (kept := stories.kept_jobs()):
        spec["categories"] = {split: job.outputs[0] for split, job in kept.items()}
    if cards := catalogue.neutral.cards(list(datasets.values())):
        spec["cards"] = cards
    return spec


def export_inputs(name: str, catalogue: Catalogue) -> list[str]:
    spec = export_spec(name, catalogue)
    return [
        *(file for splits in spec["files"].values() for file in splits.values()),
        *spec.get("cards", []),
        *spec.get("categories", {}).values(),
    ]
