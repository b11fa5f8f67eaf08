"""The human evaluations, their sheets and their tables."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ensue.ratings.store import Store
from ensue.studies.catalogue import Catalogue
from ensue.studies.generation import Generation
from ensue.studies.rated_parts import Parts, analysis_parts, choice_parts, ending_parts, translation_parts
from ensue.studies.rating_settings import rating_settings
from ensue.studies.translations import Translations

ANSWERS = "results/ratings/answers.jsonl"
USUAL_MODEL = "mbert"

Evaluation = dict[str, Any]


class Ratings:
    """An evaluation, `STUDY/NAME`, is a task on some data. Its sheets feed one or more tables."""

    def __init__(
        self,
        catalogue: Catalogue,
        generation: Generation,
        translations: Translations,
        score_tables: Mapping[str, Any],
    ) -> None:
        self.tables: list[str] = []
        self.figures: list[str] = []
        self.on_request: list[str] = []
        # By `STUDY/sheets/NAME`, the name under `results/` of the page that lists its sheets.
        self.evaluations: dict[str, Evaluation] = {}
        self._layouts: dict[str, dict[str, Any]] = {}
        self._catalogue, self._generation, self._translations = catalogue, generation, translations
        self._study = study = catalogue.bundle.read("config/studies/ratings.yaml")
        self.settings = rating_settings(catalogue)
        self._store = Store(Path(self.settings["folder"]))
        table = score_tables[study["predictions"]["table"]]
        self._add_stories("cloze", study["stories"], table, study["predictions"]["model"])
        self._add_translations("cloze", study["translations"])
        for name in [*catalogue.config["stories"], *translations.pairs]:
            if name != study["stories"] and "test" in catalogue.datasets[name].splits:
                self._add_stories(name, name, score_tables.get(f"{name}/table"), USUAL_MODEL)
        for name, (source, _) in translations.pairs.items():
            if name not in [target for _, target in study["translations"].values()]:
                original = next(each for each, data in catalogue.datasets.items() if data == source)
                self._add_translations(name, {"": [original, name]})

    def sheet_inputs(self, page: str) -> list[str]:
        evaluation = self.evaluations[page]
        return [] if evaluation["round"] or evaluation["obstacle"] else _files(evaluation["parts"])

    def lost_files(self, page: str) -> list[str]:
        """The exported files are no job's outputs, so nothing else would notice that they are gone."""
        receipt = Path(f"results/{page}.md")
        listed = re.findall(r"^- `(.+)`$", receipt.read_text("utf-8"), re.M) if receipt.exists() else []
        return [file for file in listed if not Path(file).exists()]

    def paper_sheets(self) -> list[str]:
        return [f"results/{page}.md" for page, obstacle in self._obstacles().items() if not obstacle]

    def paper_sheets_message(self) -> str:
        left_out = [f"No sheets for {page}. {why}" for page, why in self._obstacles().items() if why]
        return "\n".join([f"The sheets are in {self._store.folder / 'sheets'}.", *left_out])

    def reading(self) -> dict[str, Any]:
        settings = {key: self.settings[key] for key in ("folder", "yes_words", "no_words")}
        return {**settings, "checksums": self._store.checksums()}

    def layout(self, product: str, is_coming: Callable[[str], bool] = lambda file: False) -> dict[str, Any]:
        """`is_coming` says whether the call will build a file anyway."""
        layout = self._layouts[product]
        evaluations = {
            label: {**evaluation, "built": list(self._built(evaluation, is_coming))}
            for label, evaluation in layout["evaluations"].items()
        }
        answers = ANSWERS if self._store.key_files() or self._store.sheets() else None
        return {**layout, "evaluations": evaluations, "answers": answers}

    def table_inputs(self, product: str, is_coming: Callable[[str], bool] = lambda file: False) -> list[str]:
        layout = self.layout(product, is_coming)
        parts = (each["parts"][name] for each in layout["evaluations"].values() for name in each["built"])
        return list(
            filter(None, [layout["answers"], *(file for part in parts for file in part["files"].values())])
        )

    def _built(self, evaluation: Evaluation, is_coming: Callable[[str], bool]) -> Parts:
        """A table compares the rated texts with the outputs that are there. It never asks for new ones."""
        parts = evaluation["parts"] if self._store.may_be_answered(evaluation["name"]) else {}
        return {
            name: part
            for name, part in parts.items()
            if part["files"]
            and all(Path(file).exists() or is_coming(file) for file in part["files"].values())
        }

    def _obstacles(self) -> dict[str, str]:
        papers = {page: each for page, each in self.evaluations.items() if page.startswith("cloze/")}
        return {page: "" if each["round"] else each["obstacle"] for page, each in papers.items()}

    def _add_stories(self, study: str, name: str, table: Mapping[str, Any] | None, usual: str) -> None:
        catalogue = self._catalogue
        parts = {"choice": choice_parts(name, catalogue)}
        if name in self._generation.endings:
            parts["endings"] = ending_parts(name, self._generation.endings[name], catalogue)
        if table:
            usual = usual if usual in table["columns"] else table["columns"][-1]
            model = self.settings["analysis"].get("model", usual)
            is_papers = model == self._study["predictions"]["model"]
            parts["analysis"] = analysis_parts(name, model, is_papers, table, catalogue)
        for task, each in parts.items():
            self._add_tables(study, task, {"": self._evaluation(study, task, task, name, each)})

    def _add_translations(self, study: str, directions: Mapping[str, list[str]]) -> None:
        evaluations = {}
        for label, (original, name) in directions.items():
            parts = translation_parts(original, name, self._translations, self._catalogue)
            title = f"translation-{name}" if label else "translation"
            evaluations[label] = self._evaluation(study, title, "translation", original, parts)
        self._add_tables(study, "translation", evaluations)

    def _evaluation(self, study: str, title: str, task: str, stories: str, parts: Parts) -> Evaluation:
        settings, name, page = self.settings, f"{study}/{title}", f"{study}/sheets/{title}"
        # The stories' own endings alone are not worth a rater's time.
        needed = list(parts.values())[task == "endings" :]
        notes = [] if any(each["files"] for each in needed) else [each["labels"]["note"] for each in needed]
        self.evaluations[page] = {
            "name": name,
            "task": task,
            "data": self._catalogue.datasets[stories].folder,
            "parts": parts,
            "obstacle": " ".join(dict.fromkeys(notes)),
            "round": settings["rounds"].get(name),
            "raters": settings[task].get("raters", settings["raters"]),
            **{key: settings[task][key] for key in ("size", "instructions")},
            **{key: settings[key] for key in ("seed", "folder")},
            "paper": self._study["tasks"][task],
            "target": f"results/{page}.md",
        }
        return self.evaluations[page]

    def _add_tables(self, study: str, task: str, evaluations: Mapping[str, Evaluation]) -> None:
        is_papers = study == "cloze"
        for name, spec in self._study["tables"].items():
            if spec["task"] == task:
                product = f"{study}/{name if is_papers else spec['own']}"
                paper = spec["paper"] if is_papers else {}
                self._layouts[product] = {**spec, "paper": paper, "evaluations": evaluations}
                self.tables.append(product)
                self.on_request += [] if is_papers else [product]


def _files(parts: Parts) -> list[str]:
    return list(dict.fromkeys(file for part in parts.values() for file in part["files"].values()))
