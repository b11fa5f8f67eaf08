"""What goes into the export of a story dataset or a corpus."""

from typing import Any

from ensue.datasets.passages.configurations import PAIR_SPLITS
from ensue.errors import EnsueError
from ensue.studies.catalogue import Catalogue


def export_layout(name: str, catalogue: Catalogue) -> dict[str, Any]:
    """Return what `ensue.datasets.export.hub` writes. `files` is keyed by configuration, then by split."""
    if corpus := catalogue.corpora.by_name.get(name):
        datasets = {each: corpus.dataset(each) for each in corpus.configurations}
        files = {each: {split: data.file(split) for split in PAIR_SPLITS} for each, data in datasets.items()}
        language, origin, licence = corpus.language, corpus.departure, corpus.licence
    else:
        stories = catalogue.datasets[name]
        if stories.lacking:
            raise EnsueError(
                f"{name} cannot be exported. {' '.join(dict.fromkeys(stories.lacking.values()))}"
            )
        files = {"default": {split: stories.file(split) for split in stories.splits}}
        language, origin, licence = stories.language, stories.departure, ""
    origin = origin or "the data of the paper that Ensue rebuilds, under its authors' terms"
    return {"name": name, "language": language, "origin": origin, "licence": licence, "files": files}


def export_inputs(name: str, catalogue: Catalogue) -> list[str]:
    return [file for splits in export_layout(name, catalogue)["files"].values() for file in splits.values()]
