"""Which datasets exist, and what each is made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ensue.errors import EnsueError
from ensue.records.items import SPLITS
from ensue.studies.configuration import Bundle, user_files
from ensue.studies.sources import Sources

# Train and dev are always needed together, and one job for both loads an encoder once.
PARTS = {"fit": ("train", "dev"), "test": ("test",)}


@dataclass(frozen=True)
class Dataset:
    """`folder` is its name under `results/datasets/`; a derived dataset keeps its `origin`'s name too.

    `departure` says how it differs from the paper's data, and `lacking` what each absent split needs.
    Datasets of one `group` share their files of features. Those that are `vetted` belong to a study,
    and `id_files` list the ids of the stories that a released translation was made from. The splits of one
    that is `split_by_document` are known to share none.
    """

    folder: str
    origin: str
    language: str
    splits: tuple[str, ...] = SPLITS
    departure: str = ""
    lacking: Mapping[str, str] = field(default_factory=dict)
    group: str = ""
    vetted: bool = False
    id_files: tuple[str, ...] = ()
    translated_from: "Dataset | None" = None
    split_by_document: bool = False

    @property
    def encoded_with(self) -> str:
        return self.group or self.folder

    def splits_of(self, part: str) -> list[str]:
        return [split for split in PARTS[part] if split in self.splits]

    def why_absent(self, split: str) -> str:
        if split in self.splits:
            return self.lacking.get(split, "")
        advice = ", or name another training set under `tables`" * (split == "train")
        return f"`{self.origin}` has no {split} set. Give it one{advice}."

    def file(self, split: str) -> str:
        return f"results/datasets/{self.folder}/{split}.jsonl"

    def whole(self) -> "Dataset":
        return replace(self, folder=self.origin)

    def untranslated(self) -> "Dataset":
        return self.translated_from.untranslated() if self.translated_from else self

    def files(self) -> list[str]:
        return [self.file(split) for split in self.splits if split not in self.lacking]

    def shortened(self, sentences: int | None) -> "Dataset":
        return self if sentences is None else self._derived(f".context{sentences}")

    def sampled(self, items: int | None) -> "Dataset":
        return self if items is None else self._derived(f".sample{items}")

    def _derived(self, suffix: str) -> "Dataset":
        return replace(self, folder=self.folder + suffix, group=self.encoded_with + suffix)


def apart_record(train: str, test: str) -> str:
    """The file that shows two datasets to share no story."""
    return f"results/datasets/{test}/apart/{train}.json"


@dataclass(frozen=True)
class StoryFiles:
    """What a rule needs to make one split, or to merge and split a whole collection."""

    paths: list[str]
    spec: dict[str, Any]
    ids: list[str] = field(default_factory=list)


class StoryDatasets:
    """The study's story datasets, which the preset and then the user may replace or add to."""

    def __init__(
        self,
        study: Mapping[str, Any],
        preset: Mapping[str, Any],
        config: Mapping[str, Any],
        sources: Sources,
        bundle: Bundle,
    ) -> None:
        self.by_name: dict[str, Dataset] = {}
        self.splits: dict[str, dict[str, StoryFiles]] = {}
        self.collections: dict[str, StoryFiles] = {}
        self._sources, self._bundle = sources, bundle
        for name, spec in {**study["stories"], **preset.get("stories", {})}.items():
            prefix = f"{config['preset']}-" if name in preset.get("stories", {}) else ""
            self.by_name[name] = self._built_in(prefix + name, spec)
        for name, spec in config["stories"].items():
            folder, needed = (
                (f"own-{name}", self.by_name[name].splits) if name in self.by_name else (name, ())
            )
            self.by_name[name] = self._own(name, folder, spec, needed)
        for name, spec in study["stories"].items():
            if spec.get("translates") in config["stories"] and name not in config["stories"]:
                # The released translations may well be of stories that the user now tests on.
                reason = f"`{spec['translates']}` is your own, so give its translation as `stories.{name}`."
                self.by_name[name] = replace(self.by_name[name], lacking=dict.fromkeys(SPLITS, reason))

    def _built_in(self, folder: str, spec: Mapping[str, Any]) -> Dataset:
        splits, lacking = {}, {}
        for split in filter(spec.__contains__, SPLITS):
            entry = spec[split]
            if "source" in entry and (reason := self._sources.lacking(entry["source"])):
                lacking[split] = reason
            path = (
                self._sources.path(entry["source"]) if "source" in entry else self._bundle.path(entry["file"])
            )
            ids = [self._bundle.path(entry["ids"])] if "ids" in entry else []
            splits[split] = StoryFiles(
                [path], {"language": spec["language"], "ids_digest": entry.get("ids_digest")}, ids
            )
        self.splits[folder] = splits
        dataset = Dataset(folder, folder, spec["language"], tuple(splits), spec.get("departure", ""), lacking)
        return replace(dataset, vetted=True, id_files=self._ids_behind(spec.get("translates")))

    def _ids_behind(self, original: str | None) -> tuple[str, ...]:
        if original is None:
            return ()
        # The bundled list of English ids does without the gated file.
        listed = self.splits[self.by_name[original].folder]["train"].ids
        return tuple(listed or map(self.by_name[original].file, PARTS["fit"]))

    def _own(self, name: str, folder: str, spec: Mapping[str, Any], needed: tuple[str, ...]) -> Dataset:
        """One that replaces a built-in dataset has just the splits that were `needed` of that."""
        key = f"stories.{name}"
        if folder in self.splits or name.startswith(("own-", "demo-")):
            raise EnsueError(f"{key}: names that start with own- or demo- are Ensue's. Choose another.")
        given = [part for part in ("path", *SPLITS) if part in spec]
        reading = {"language": spec["language"], "columns": spec.get("columns")}
        matched = spec.get("negatives") == "length_matched"
        reading |= {"length_matched": True} if matched else {}
        required = {*needed, *(["train"] if "dev" in given else [])}
        if given == ["path"]:
            given = list(SPLITS)
            settings = {**reading, "path": spec["path"], "split": spec.get("split", {})}
            self.collections[folder] = StoryFiles(user_files(spec["path"], f"{key}.path"), settings)
        elif given and required <= set(given) <= set(SPLITS) and "split" not in spec:
            files = {split: user_files(spec[split], f"{key}.{split}") for split in given}
            if any(len(paths) > 1 for paths in files.values()):
                raise EnsueError(
                    f"{key}: train, dev and test each name one file. Only `path` takes a folder."
                )
            self.splits[folder] = {split: StoryFiles(paths, reading) for split, paths in files.items()}
        else:
            named = "`train`, `dev` and `test`" + ("" if needed else ". `test` or `train` may stand alone")
            raise EnsueError(f"{key}: give `path`, with or without `split`; or else {named}.")
        departure = f"own stories ({name})" + (" with length-matched wrong endings" if matched else "")
        return Dataset(folder, folder, spec["language"], needed or tuple(given), departure)
