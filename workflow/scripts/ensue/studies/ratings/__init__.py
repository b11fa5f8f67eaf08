"""The human evaluations, their sheets and their tables."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from ensue.ratings.store import Store
from ensue.records.jobs import Job
from ensue.records.specs import AnswerReading, Evaluation, RatingTable, ScoreTable
from ensue.studies.catalogue import Catalogue
from ensue.studies.cell_sources import files_of
from ensue.studies.data.translations import Translations
from ensue.studies.generation import Generation
from ensue.studies.ratings.settings import rating_settings
from ensue.studies.ratings.sources import (
    Sources,
    analysis_sources,
    choice_sources,
    ending_sources,
    translation_sources,
)
from ensue.studies.requests import Request, joined, product

ANSWERS = "results/ratings/answers.jsonl"
USUAL_MODEL = "mbert"


class Ratings:
    """An evaluation, `STUDY/NAME`, is a task on some data. Its sheets feed one or more tables."""

    def __init__(
        self,
        catalogue: Catalogue,
        generation: Generation,
        translations: Translations,
        score_tables: Mapping[str, ScoreTable],
    ) -> None:
        self._analyses: list[Request] = []
        # By `STUDY/sheets/NAME`, the name under `results/` of the page that lists its sheets.
        self.evaluations: dict[str, Evaluation] = {}
        self._specs: dict[str, RatingTable] = {}
        self._languages: dict[str, str] = {}
        self._catalogue, self._generation, self._translations = catalogue, generation, translations
        self._study = study = catalogue.bundle.read("config/studies/cloze/ratings.yaml")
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
        self.tables = list(self._specs)
        own = tuple(name for name in self.tables if not name.startswith("cloze/"))
        self.request = joined(
            [Request(tuple(self._jobs()), tables=tuple(self.tables), on_request=own), *self._analyses]
        )

    def _jobs(self) -> Iterator[Job]:
        for page, evaluation in self.evaluations.items():
            inputs, settings = {"files": self.sheet_inputs(page)}, {"evaluation": evaluation}
            damage = next((f"{file} is gone" for file in self.lost_files(page)), "")
            yield Job(
                "export_sheets", {"page": page}, inputs, [f"results/{page}.md"], settings, damage=damage
            )
        yield Job("collect_answers", {}, {}, [ANSWERS], late_settings=lambda: {"settings": self.reading()})

    def table_jobs(self, is_coming: Callable[[str], bool]) -> Iterator[Job]:
        for name in self.tables:
            inputs, settings = self.table_inputs(name, is_coming), {"layout": self.spec(name, is_coming)}
            yield from product(self._catalogue.config["preset"], name, "rating_table", inputs, settings).jobs

    def sheet_inputs(self, page: str) -> list[str]:
        evaluation = self.evaluations[page]
        return [] if evaluation["round"] or evaluation["obstacle"] else files_of(evaluation["parts"].values())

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

    def reading(self) -> AnswerReading:
        folder, yes, no = (self.settings[key] for key in ("folder", "yes_words", "no_words"))
        return {
            "folder": folder,
            "yes_words": yes,
            "no_words": no,
            "checksums": self._store.checksums(),
            "languages": self._languages,
        }

    def spec(self, product: str, is_coming: Callable[[str], bool] = lambda file: False) -> RatingTable:
        """`is_coming` says whether the call will build a file anyway."""
        spec = self._specs[product]
        evaluations = {
            label: evaluation | {"built": list(self._built(evaluation, is_coming))}
            for label, evaluation in spec["evaluations"].items()
        }
        answers = ANSWERS if self._store.key_files() or self._store.sheets() else None
        return {**spec, "evaluations": evaluations, "answers": answers}

    def table_inputs(self, product: str, is_coming: Callable[[str], bool] = lambda file: False) -> list[str]:
        spec = self.spec(product, is_coming)
        sources = (each["parts"][name] for each in spec["evaluations"].values() for name in each["built"])
        return list(filter(None, [spec["answers"], *files_of(sources)]))

    def _built(self, evaluation: Evaluation, is_coming: Callable[[str], bool]) -> Sources:
        """A table compares the rated texts with the outputs that are there. It never asks for new ones."""
        sources = evaluation["parts"] if self._store.may_be_answered(evaluation["name"]) else {}
        return {
            name: source
            for name, source in sources.items()
            if source["files"]
            and all(Path(file).exists() or is_coming(file) for file in source["files"].values())
        }

    def _obstacles(self) -> dict[str, str]:
        papers = {page: each for page, each in self.evaluations.items() if page.startswith("cloze/")}
        return {page: "" if each["round"] else each["obstacle"] for page, each in papers.items()}

    def _add_stories(self, study: str, name: str, table: ScoreTable | None, usual: str) -> None:
        catalogue = self._catalogue
        sources = {"choice": choice_sources(name, catalogue)}
        if name in self._generation.endings:
            sources["endings"] = ending_sources(name, self._generation.endings[name], catalogue)
        if table:
            usual = usual if usual in table["columns"] else table["columns"][-1]
            model = self.settings["analysis"].get("model", usual)
            is_papers = study == "cloze" and model == self._study["predictions"]["model"]
            sources["analysis"], request = analysis_sources(name, model, is_papers, catalogue)
            self._analyses.append(request)
        for task, each in sources.items():
            self._add_tables(study, task, {"": self._evaluation(study, task, task, name, each)})

    def _add_translations(self, study: str, directions: Mapping[str, list[str]]) -> None:
        evaluations = {}
        for label, (original, name) in directions.items():
            sources = translation_sources(original, name, self._translations, self._catalogue)
            title = f"translation-{name}" if label else "translation"
            evaluations[label] = self._evaluation(study, title, "translation", original, sources)
            if self._catalogue.datasets[original].language == "en":
                # English is the same in every code page, so the translation's language decides.
                self._languages[evaluations[label]["name"]] = self._catalogue.datasets[name].language
        self._add_tables(study, "translation", evaluations)

    def _evaluation(self, study: str, title: str, task: str, stories: str, sources: Sources) -> Evaluation:
        settings, name, page = self.settings, f"{study}/{title}", f"{study}/sheets/{title}"
        self._languages[name] = self._catalogue.datasets[stories].language
        needed = list(sources.values())
        if task == "endings":
            # The first source is the stories' own endings, which alone are not worth a rater's time.
            needed = needed[1:]
        notes = [] if any(each["files"] for each in needed) else [each["labels"]["note"] for each in needed]
        self.evaluations[page] = {
            "name": name,
            "task": task,
            "data": self._catalogue.datasets[stories].folder,
            "parts": sources,
            "obstacle": " ".join(dict.fromkeys(notes)),
            "round": settings["rounds"].get(name),
            "raters": settings[task].get("raters", settings["raters"]),
            "size": settings[task]["size"],
            "instructions": settings[task]["instructions"],
            "seed": settings["seed"],
            "folder": settings["folder"],
            "paper": self._study["tasks"][task],
            "target": f"results/{page}.md",
        }
        return self.evaluations[page]

    def _add_tables(self, study: str, task: str, evaluations: dict[str, Evaluation]) -> None:
        is_papers = study == "cloze"
        for name, spec in self._study["tables"].items():
            if spec["task"] == task:
                product = f"{study}/{name if is_papers else spec['own']}"
                paper = spec["paper"] if is_papers else {}
                self._specs[product] = spec | {"paper": paper, "evaluations": evaluations}
