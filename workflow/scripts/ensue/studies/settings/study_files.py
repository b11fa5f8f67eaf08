"""The studies and datasets that are files: those that ship with Ensue, and those in the working folder."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ensue.errors import EnsueError
from ensue.records.items import SPLITS
from ensue.records.jobs import Settings
from ensue.studies.settings.configuration import Bundle, merged, read_configuration
from ensue.studies.settings.schema import conform
from ensue.studies.settings.types import Config, Study

FOLDERS = ("config/studies", "config/datasets")
# This is searched for in the raw text, since Ensue may be unable to parse another tool's file.
_STATES_TASK = re.compile(rb"task\W+(stories|pairs|texts)\b")


class StudyFiles:
    """`studies` have a name under `results/`. `unread` files state no task, and may be another tool's."""

    def __init__(self, bundle: Bundle, config: Config) -> None:
        self._schema = bundle.read("workflow/schemas/study.schema.yaml")
        self.unread: list[str] = []
        self.studies, datasets = (dict(self._read(bundle, folder)) for folder in FOLDERS)
        # A dataset that a later release adds must not take over a name that the user has already.
        users = {*config["stories"], *config["corpora"], *config["translations"], *config["texts"]}
        self.stories: dict[str, Settings] = {}
        self.corpora: dict[str, Settings] = {}
        self.families: dict[str, list[str]] = {}
        files = [
            *((each, set()) for each in self.studies.values()),
            *((each, users) for each in datasets.values()),
        ]
        for file, shadowed in files:
            for name, family in list(file["stories"].items()):
                if "languages" in family:
                    del file["stories"][name]
                    file["stories"] |= (members := dict(_members(name, family)))
                    self.families |= {} if name in users else {name: list(members)}
            for known, entries in ((self.stories, file["stories"]), (self.corpora, file["corpora"])):
                if repeated := sorted(entries.keys() & {*self.stories, *self.corpora}):
                    raise EnsueError(f"Two entries under {' and '.join(FOLDERS)} are called '{repeated[0]}'.")
                known |= {name: entry for name, entry in entries.items() if name not in shadowed}
        self.benchmarks = {name for file in datasets.values() for name in file["stories"]} - users
        self.texts = self._texts(datasets.values(), {*users, *self.stories, *self.corpora, *self.studies})
        self.downloads = {name: group for file, _ in files for name, group in file["files"].items()}
        self._disjoint = [group for file, _ in files for group in file["disjoint"]]

    def _texts(self, datasets: Iterable[Study], taken: set[str]) -> dict[str, Settings]:
        """A dataset file's rated texts give way to anything else of their name, and a study's do not."""
        texts: dict[str, Settings] = {}
        entries = [entry for study in self.studies.values() for entry in study["texts"].items()]
        entries += [entry for file in datasets for entry in file["texts"].items() if entry[0] not in taken]
        for name, entry in entries:
            if name in (*texts, *self.stories, *self.corpora):
                raise EnsueError(f"Two entries under {' and '.join(FOLDERS)} are called '{name}'.")
            texts[name] = entry
        return texts

    def disjoint_groups(self, dataset: str) -> frozenset[int]:
        return frozenset(at for at, group in enumerate(self._disjoint) if dataset in self.expanded(group))

    def expanded(self, names: Iterable[str]) -> list[str]:
        """A family stands for its dataset in each language."""
        return list(dict.fromkeys(each for name in names for each in self.families.get(name, [name])))

    def _read(self, bundle: Bundle, folder: str) -> Iterator[tuple[str, Study]]:
        for place in dict.fromkeys([bundle, Bundle(Path.cwd())]):
            for file in sorted((place.root / folder).glob("[!.]*.y*ml")):
                name = place.path(f"{folder}/{file.name}")
                if _STATES_TASK.search(file.read_bytes()):
                    given = read_configuration(file)
                    conform(file.stem, self._schema["$defs"]["name"], name)
                    yield file.stem, _placed(conform(given, self._schema, name), place)
                else:
                    self.unread.append(name)


def _members(name: str, family: Settings) -> Iterator[tuple[str, Settings]]:
    """Each language changes the family's entry, and fills {language} in the names of its splits."""
    for language, changes in family["languages"].items():
        entry = merged({**family, "language": language}, changes or {})
        for split in filter(entry.__contains__, SPLITS):
            entry[split] = {key: text.replace("{language}", language) for key, text in entry[split].items()}
        yield f"{name}-{language}", entry


def _placed(study: Study, place: Bundle) -> Study:
    """Paths start from the folder that holds the file's `config/`."""
    study["stories"] = {name: placed_splits(entry, place) for name, entry in study["stories"].items()}
    study["texts"] = {name: placed_splits(entry, place) for name, entry in study["texts"].items()}
    for name, entry in study["corpora"].items():
        if "://" not in entry.get("path", "://"):
            study["corpora"][name] = {**entry, "path": place.path(entry["path"])}
    for table in study["tables"].values():
        table.setdefault("task", study["task"])
    return study


def placed_splits(stories: Settings, place: Bundle) -> Settings:
    def placed(split: Settings) -> Settings:
        return {key: place.path(value) if key in ("file", "ids") else value for key, value in split.items()}

    return {key: placed(value) if key in SPLITS else value for key, value in stories.items()}
