"""The files that each task's sheets are drawn from, by name."""

from collections.abc import Mapping

from ensue.ratings.tasks import GOLD
from ensue.records.specs import CellSource
from ensue.studies.catalogue import Catalogue
from ensue.studies.cell_sources import cell_source, missing, missing_for
from ensue.studies.data.translations import Translations
from ensue.studies.requests import Request
from ensue.studies.scores.cells import PapersSetup, plan_cell
from ensue.studies.settings.types import Choice
from ensue.tasks import RANKED

Sources = dict[str, CellSource]


def choice_sources(name: str, catalogue: Catalogue) -> Sources:
    return {"stories": _test_stories(name, catalogue)}


def ending_sources(name: str, systems: Mapping[str, CellSource], catalogue: Catalogue) -> Sources:
    stories = _test_stories(name, catalogue)
    sources = {GOLD: stories}
    for system, endings in systems.items():
        files = stories["files"] | endings["files"] if endings["files"] else {}
        label = f"{system} (model)" if system == GOLD else system
        sources[label] = {"files": files, "labels": endings["labels"]} if stories["files"] else stories
    return sources


def analysis_sources(name: str, model: str, is_papers: bool, catalogue: Catalogue) -> tuple[Sources, Request]:
    """Take the predictions of the model's first seed, with the whole context.

    `model` is a model's name, or the label of one row of a model that has a list of settings.
    """
    choice: Choice = {"train": [name], "test": name, "model": model, "limit": None}
    if model not in catalogue.models and (listed := catalogue.models_by_row().get(model)):
        choice |= {"model": listed.name, "model_row": model}
    papers = [PapersSetup(frozenset([model]), frozenset([name]))] if is_papers else []
    cell = plan_cell("ratings.analysis", choice, RANKED, catalogue, papers)
    labels, stories = cell.source["labels"], _test_stories(name, catalogue)
    if not stories["files"]:
        return {"predictions": stories}, Request()
    if not cell.predictions:
        return {
            "predictions": missing(f"{labels['note']} Or name another model as `ratings.analysis.model`.")
        }, Request()
    files = {**stories["files"], "predictions": cell.predictions[0]}
    method = f"predictions of {model}, {labels['setup']}"
    return {
        "predictions": cell_source(files, method, same_method=labels["status"] == "faithful")
    }, cell.request


def translation_sources(
    original: str, name: str, translations: Translations, catalogue: Catalogue
) -> Sources:
    source, target = catalogue.datasets[original], catalogue.datasets[name]
    splits = [split for split in target.splits if split in source.splits]
    needs = (data.lacking.get(split, "") for data in (source, target) for split in splits)
    if absent := catalogue.left_out(original, name) or missing_for(needs):
        return {"sentences": absent}
    sides = {"original": source, "translation": target}
    files = {f"{side} {split}": data.file(split) for side, data in sides.items() for split in splits}
    deviations = list(dict.fromkeys(text for data in sides.values() for text in data.deviation.split("; ")))
    # The released translations have no ids, and keep the order of their originals.
    by_place = name not in translations.pairs and not {original, name} & catalogue.config["stories"].keys()
    return {
        "sentences": {**cell_source(files, deviations=deviations), "splits": splits, "by_place": by_place}
    }


def _test_stories(name: str, catalogue: Catalogue) -> CellSource:
    dataset = catalogue.datasets[name]
    absent = catalogue.left_out(name) or missing_for([dataset.lacking.get("test", "")])
    return absent or cell_source({"stories": dataset.file("test")}, deviations=[dataset.deviation])
