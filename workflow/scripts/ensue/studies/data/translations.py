"""Story datasets made by machine translation."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ensue.corpora.languages import same_language
from ensue.errors import EnsueError
from ensue.records.jobs import Job, Settings
from ensue.studies.data.datasets import Dataset, dataset_file
from ensue.studies.models import Checkpoint
from ensue.studies.settings.schema import Schema, conform, defaults_of, suggestion
from ensue.studies.settings.study import StudySettings

NO_TRANSLATIONS = "There is nothing to translate. Add an entry under `translations`."


@dataclass(frozen=True)
class Translator:
    source: Dataset
    checkpoint: str
    settings: Settings


class Translations:
    """A later translation may start from an earlier one."""

    def __init__(self, study: StudySettings, stories: Mapping[str, Dataset], corpora: Container[str]) -> None:
        self._study, self._datasets = study, dict(stories)
        # By name: the dataset that is translated, and its translation. Items correspond by their ids.
        self.pairs: dict[str, tuple[Dataset, Dataset]] = {}
        # By the folder of the translated dataset.
        self.translators: dict[str, Translator] = {}
        self.checkpoints: list[Checkpoint] = []
        self.defaults: Settings = {}
        self.gpus = 1 if study.config["preset"] == "paper" else 0
        if given := study.config["translations"]:
            schema = study.bundle.read("workflow/schemas/translations.schema.yaml")
            self.defaults = defaults_of(schema)
            built_in = study.files.stories
            # Those that replace a released translation come first, as others may start from them.
            for name, entry in sorted(given.items(), key=lambda each: each[0] not in built_in):
                released = built_in.get(name, {})
                self._check_name(name, corpora, replaces="translates" in released)
                self._add(name, self._settings(name, entry, released, schema), bool(released))

    def targets(self) -> list[str]:
        if not self.pairs:
            raise EnsueError(NO_TRANSLATIONS)
        wanted = (data for name, (_, data) in self.pairs.items() if not self._study.why_left_out(name))
        return [file for dataset in wanted for file in dataset.files()]

    def jobs(self) -> Iterator[Job]:
        for folder, translator in self.translators.items():
            for split in translator.source.splits:
                yield Job(
                    "translate",
                    {"dataset": folder, "split": split},
                    {"stories": translator.source.file(split), "checkpoint": translator.checkpoint},
                    [dataset_file(folder, split)],
                    {"settings": translator.settings},
                    defaults={"settings": self.defaults},
                    resources={
                        "threads": self._study.threads,
                        "gpu": self.gpus,
                        "mem_mb": 12000,
                        "runtime": 240,
                    },
                )

    def _check_name(self, name: str, corpora: Container[str], replaces: bool) -> None:
        is_taken = name in self._datasets and (not replaces or name in self._study.config["stories"])
        if is_taken or name in corpora:
            raise EnsueError(f"translations.{name}: another dataset has this name.")
        if name.startswith(("own-", "demo-")):
            raise EnsueError(f"translations.{name}: names that start with own- or demo- are Ensue's.")

    def _settings(self, name: str, entry: Any, released: Settings, schema: Schema) -> dict[str, Any]:
        key, datasets = f"translations.{name}", self._datasets
        if released and isinstance(entry, Mapping):
            entry = {"stories": released["translates"], "language": released["language"], **entry}
        settings: dict[str, Any] = conform(entry, schema, key)
        source, language = settings["stories"], settings["language"]
        if source not in datasets:
            raise EnsueError(
                f"{key}.stories: no stories are called '{source}'. {suggestion(source, datasets)}"
            )
        if released and (
            source != released["translates"] or not same_language(language, released["language"])
        ):
            raise EnsueError(
                f"{key}: this name is for `{released['translates']}` in '{released['language']}'. "
                "Choose another, or leave out `stories` and `language`."
            )
        if language.lower() == datasets[source].language.lower():
            raise EnsueError(f"{key}.language: the stories of `{source}` are in '{language}' already.")
        return settings

    def _add(self, name: str, settings: dict[str, Any], replaces: bool) -> None:
        source_name = settings.pop("stories")
        source = self._datasets[source_name]
        folder = f"own-{name}" if replaces else name
        if source.folder.startswith("demo-"):
            folder = f"demo-{folder}"
        splits = self._datasets[name].splits if replaces else source.splits
        method = f"{source_name} translated by {settings['checkpoint']}"
        deviation = "; ".join(filter(None, [source.deviation, method]))
        lacking = {split: reason for split, reason in source.lacking.items() if split in splits}
        if skipped := self._study.why_left_out(source_name):
            lacking = dict.fromkeys(splits, skipped)
        dataset = Dataset(
            folder, folder, settings["language"], splits, deviation, lacking, translated_from=source
        )
        checkpoint = Checkpoint(settings["checkpoint"], settings["revision"])
        self._datasets[name] = dataset
        self.checkpoints.append(checkpoint)
        self.pairs[name] = (source, dataset)
        self.translators[folder] = Translator(source, checkpoint.file, settings)
