"""The models and data that one configuration offers. Planners read it, and never change it."""

from collections.abc import Collection
from functools import cache

from ensue.corpora.languages import primary_language
from ensue.errors import EnsueError
from ensue.records.cues import ENCODER_NAME
from ensue.records.specs import CellSource
from ensue.studies.cell_sources import missing
from ensue.studies.data.corpora import Corpora
from ensue.studies.data.datasets import Dataset
from ensue.studies.data.neutral import NeutralData
from ensue.studies.data.sources import Sources
from ensue.studies.data.stories import StoryDatasets
from ensue.studies.data.texts import TextDatasets
from ensue.studies.data.translations import Translations
from ensue.studies.data.vectors import Vectors, published_name, resolve_vectors
from ensue.studies.models import KindSchemas, Model, resolve_models
from ensue.studies.own_models import users_models
from ensue.studies.settings.configuration import Bundle
from ensue.studies.settings.schema import suggestion
from ensue.studies.settings.study import FAMILIES, StudySettings
from ensue.studies.settings.study_files import StudyFiles
from ensue.studies.settings.types import Choice, Config
from ensue.tasks import BINARY, GRADED, RANKED

GENERATION_NAMES = ("generation", "mbart", "bertscore")
# The model, and its kind, that every table of rated texts has as its baseline.
WORDS = "words"
# The model, and its kind, that is Ensue's own measure of texts.
COHERENCE = "coherence"


class Catalogue(StudySettings):
    def __init__(self, config: Config, study: StudyFiles, bundle: Bundle) -> None:
        super().__init__(config, study, bundle)
        manifest = bundle.read("config/sources.yaml")
        sources = Sources({**manifest, "files": {**manifest["files"], **study.downloads}}, config)
        self.stories = StoryDatasets(study, self.preset, config, sources, bundle)
        self.corpora = Corpora(self.preset, config, sources, bundle, study)
        self.texts = TextDatasets(study, config, sources)
        self.translations = Translations(self, self.stories.by_name, self.corpora.by_name)
        self.datasets = self.stories.by_name | {
            name: data for name, (_, data) in self.translations.pairs.items()
        }
        self.neutral = NeutralData(self, self.datasets, self.corpora.by_name)
        self.datasets |= self.neutral.stories
        self.corpora.by_name |= self.neutral.corpora
        languages = [each.language for each in self.datasets.values()]
        languages += [each.language for each in self.corpora.by_name.values()]
        languages += [each.language for each in self.texts.by_name.values()]
        sources = sources.with_hub_files(self.stories.hub_files)
        self.sources = sources.with_files("fasttext", map(published_name, languages))
        self._vectors = cache(lambda code: resolve_vectors(code, self.preset, config, self.sources, bundle))
        self.short_names: dict[str, str] = bundle.read("config/model_names.yaml")
        kinds = KindSchemas(bundle)
        paper = bundle.read("config/presets/paper.yaml")["models"]
        self.paper_models = resolve_models([paper], kinds)
        self.models, pair_models = users_models(config, [paper, self.preset["models"]], kinds)
        built_in = resolve_models([{WORDS: {"kind": WORDS}, COHERENCE: {"kind": COHERENCE}}], kinds)
        self.models_by_task: dict[str, dict[str, Model]] = {
            RANKED.name: self.models,
            BINARY.name: {COHERENCE: built_in[COHERENCE]} | pair_models,
            GRADED.name: built_in | self.models,
        }
        self.check_skip()

    def vectors_for(self, language: str) -> Vectors:
        return self._vectors(language)

    def models_by_row(self) -> dict[str, Model]:
        """The model behind each row's label. A model with a list of settings has several rows."""
        return {row: model for model in self.models.values() for row in model.rows}

    def check_skip(self) -> None:
        corpora = self.corpora.by_name
        configurations = [name for corpus in corpora.values() for name in corpus.configurations]
        names = [*self.models, *self.datasets, *corpora, *configurations, *FAMILIES, *GENERATION_NAMES]
        names += [*self.texts.by_name, COHERENCE]
        known = {ENCODER_NAME, *self.files.families, *(name.lower() for name in names)}
        if unknown := sorted(self.skip - known):
            raise EnsueError(f"skip: nothing is called '{unknown[0]}'. {suggestion(unknown[0], known)}")

    def idle_settings(self, used: Collection[str] = ()) -> list[str]:
        """Name what the user set that no table will use. `used` are the models that some table has."""
        config = self.config
        languages = {
            code
            for data in (*self.datasets.values(), *self.texts.by_name.values())
            for code in (data.language, primary_language(data.language))
        }
        idle = [f"vectors.{language}" for language in config["vectors"] if language not in languages]
        encoders = [each.get("encoder") for each in config["taggers"].values() if isinstance(each, dict)]
        idle += [
            f"models.{name}"
            for name in config["models"]
            if name not in [*used, *encoders, *self.paper_models]
        ]
        raw_only = ("passages", "extractor", "splitter", "abbreviations", "templates")
        return idle + [
            f"{key} (without origin=raw)" for key in raw_only if config.get(key) and not self.corpora.raw
        ]

    def left_out(self, *names: str) -> CellSource | None:
        note = next(filter(None, map(self.why_left_out, names)), "")
        return missing(note) if note else None

    def dataset(self, name: str, choice: Choice) -> Dataset:
        if corpus := self.corpora.by_name.get(name):
            return corpus.dataset(choice["configuration"])
        if texts := self.texts.by_name.get(name):
            return texts
        return self.datasets[name].shortened(choice.get("context"))
