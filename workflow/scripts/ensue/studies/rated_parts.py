"""The files that each task's sheets are drawn from, as parts by name."""

from collections.abc import Iterable, Mapping
from typing import Any

from ensue.ratings.tasks import GOLD
from ensue.studies.catalogue import Catalogue
from ensue.studies.parts import Part, missing, part, skipped
from ensue.studies.tables import plan_score_table
from ensue.studies.translations import Translations

Parts = dict[str, Part]


def choice_parts(name: str, catalogue: Catalogue) -> Parts:
    return {"stories": _test_stories(name, catalogue)}


def ending_parts(name: str, systems: Mapping[str, Part], catalogue: Catalogue) -> Parts:
    stories = _test_stories(name, catalogue)
    parts = {GOLD: stories}
    for system, endings in systems.items():
        files = endings["files"] and {**stories["files"], "endings": endings["files"]["endings"]}
        label = f"{system} (model)" if system == GOLD else system
        parts[label] = {"files": files, "labels": endings["labels"]} if stories["files"] else stories
    return parts


def analysis_parts(
    name: str, model: str, is_papers: bool, table: Mapping[str, Any], catalogue: Catalogue
) -> Parts:
    """Take the model's first seed with the whole context: the last row of the stories' own table."""
    if model not in table["columns"]:
        choice = {"train": [name], "test": name, "model": model}
        spec = {"title": "", "corner": "", "metrics": ["accuracy"], "rows": {"": {}}, "columns": {model: {}}}
        table = plan_score_table({**spec, "all": choice}, catalogue)
    *_, planned = (each for each in table["cells"] if each["cell"]["column"] == model)
    cell, stories = planned["cell"], _test_stories(name, catalogue)
    if not stories["files"]:
        return {"predictions": stories}
    if not planned["predictions"]:
        return {"predictions": missing(f"{cell['note']} Or name another model as `ratings.analysis.model`.")}
    files = {**stories["files"], "predictions": planned["predictions"][0]}
    is_same = is_papers and cell["status"] == "faithful"
    return {"predictions": part(files, f"predictions of {model}, {cell['setup']}", same_method=is_same)}


def translation_parts(original: str, name: str, translations: Translations, catalogue: Catalogue) -> Parts:
    source, target = catalogue.datasets[original], catalogue.datasets[name]
    splits = [split for split in target.splits if split in source.splits]
    needs = (data.lacking.get(split, "") for data in (source, target) for split in splits)
    if absent := skipped(catalogue, original, name) or _lacking(needs):
        return {"sentences": absent}
    sides = {"original": source, "translation": target}
    files = {f"{side} {split}": data.file(split) for side, data in sides.items() for split in splits}
    departures = list(dict.fromkeys(text for data in sides.values() for text in data.departure.split("; ")))
    # The released translations have no ids, and keep the order of their originals.
    by_place = name not in translations.pairs and not {original, name} & catalogue.config["stories"].keys()
    return {"sentences": {**part(files, departures=departures), "splits": splits, "by_place": by_place}}


def _test_stories(name: str, catalogue: Catalogue) -> Part:
    dataset = catalogue.datasets[name]
    absent = skipped(catalogue, name) or _lacking([dataset.lacking.get("test", "")])
    return absent or part({"stories": dataset.file("test")}, departures=[dataset.departure])


def _lacking(reasons: Iterable[str]) -> Part | None:
    note = " ".join(dict.fromkeys(filter(None, reasons)))
    return missing(note) if note else None
