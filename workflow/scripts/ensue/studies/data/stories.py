"""Which story datasets exist, and the files that each is read from."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ensue.errors import EnsueError
from ensue.records.items import SPLITS
from ensue.records.jobs import Job, Settings
from ensue.studies.data.datasets import Dataset, dataset_file, sampler_files
from ensue.studies.data.sources import Sources
from ensue.studies.settings.configuration import Bundle, user_files
from ensue.studies.settings.schema import check_known
from ensue.studies.settings.study_files import StudyFiles, placed_splits
from ensue.studies.settings.types import Config, Preset


@dataclass(frozen=True)
class StoryFiles:
    """What a rule needs to make one split, or to merge and split a whole collection."""

    paths: list[str]
    spec: Settings
    ids: list[str] = field(default_factory=list)
    code: dict[str, list[str]] = field(default_factory=dict)


class StoryDatasets:
    """The studies' story datasets, which the preset and then the user may replace or add to."""

    def __init__(
        self, study: StudyFiles, preset: Preset, config: Config, sources: Sources, bundle: Bundle
    ) -> None:
        self.by_name: dict[str, Dataset] = {}
        self.splits: dict[str, dict[str, StoryFiles]] = {}
        self.collections: dict[str, StoryFiles] = {}
        self._sources = sources
        of_preset = {name: placed_splits(spec, bundle) for name, spec in preset.get("stories", {}).items()}
        for name, spec in (study.stories | of_preset).items():
            folder = f"{config['preset']}-{name}" if name in of_preset else name
            self.by_name[name] = replace(
                self._built_in(name, folder, spec), disjoint_groups=study.disjoint_groups(name)
            )
        for name, spec in config["stories"].items():
            if spec.keys() & {"from", "keep"}:
                continue
            folder, needed = (
                (f"own-{name}", self.by_name[name].splits) if name in self.by_name else (name, ())
            )
            self.by_name[name] = self._own(name, folder, spec, needed)
        for name, spec in study.stories.items():
            if spec.get("translates") in config["stories"] and name not in config["stories"]:
                # The released translations may well be of stories that the user now tests on.
                reason = f"`{spec['translates']}` is your own, so give its translation as `stories.{name}`."
                self.by_name[name] = replace(self.by_name[name], lacking=dict.fromkeys(SPLITS, reason))

    def jobs(self) -> Iterator[Job]:
        for folder, splits in self.splits.items():
            for split, files in splits.items():
                inputs, output = (
                    {"stories": files.paths, "ids": files.ids, **files.code},
                    dataset_file(folder, split),
                )
                yield Job(
                    "story_split", {"dataset": folder, "split": split}, inputs, [output], {"spec": files.spec}
                )
        for folder, files in self.collections.items():
            outputs = [
                *(dataset_file(folder, split) for split in SPLITS),
                f"results/datasets/{folder}/report.json",
            ]
            inputs = {"files": files.paths, **files.code}
            yield Job("split_stories", {"dataset": folder}, inputs, outputs, {"spec": files.spec})

    def _built_in(self, name: str, folder: str, spec: Settings) -> Dataset:
        key, splits, lacking = f"stories.{name}", {}, dict[str, str]()
        reading = {each: spec[each] for each in ("language", "columns", "negatives") if each in spec}
        code = sampler_files(key, spec.get("negatives", "given"), "stories")
        for split in filter(spec.__contains__, SPLITS):
            entry = spec[split]
            if "source" in entry:
                check_known(
                    f"{key}.{split}",
                    "source",
                    [entry["source"]],
                    self._sources.downloads | self._sources.gated,
                )
                path, reason = self._sources.path(entry["source"]), self._sources.lacking(entry["source"])
            else:
                path, reason = (
                    entry["file"],
                    "" if Path(entry["file"]).is_file() else f"There is no file {entry['file']}.",
                )
            lacking |= {split: reason} if reason else {}
            ids = [entry["ids"]] if "ids" in entry else []
            splits[split] = StoryFiles([path], {**reading, "ids_digest": entry.get("ids_digest")}, ids, code)
        self.splits[folder] = splits
        dataset = Dataset(folder, folder, spec["language"], tuple(splits), spec.get("departure", ""), lacking)
        return replace(dataset, id_files=self._ids_behind(key, spec.get("translates")))

    def _ids_behind(self, key: str, original: str | None) -> tuple[str, ...]:
        if original is None:
            return ()
        check_known(f"{key}.translates", "earlier dataset", [original], self.by_name)
        # The bundled list of English ids does without the gated file.
        train = self.splits[self.by_name[original].folder].get("train")
        return tuple((train and train.ids) or self.by_name[original].files_of("fit"))

    def _own(self, name: str, folder: str, spec: Settings, needed: tuple[str, ...]) -> Dataset:
        """One that replaces a built-in dataset has just the splits that were `needed` of that."""
        key = f"stories.{name}"
        if folder in self.splits or name.startswith(("own-", "demo-")):
            raise EnsueError(f"{key}: names that start with own- or demo- are Ensue's. Choose another.")
        given = [part for part in ("path", *SPLITS) if part in spec]
        reading = {"language": spec["language"], "columns": spec.get("columns")}
        sampler = spec.get("negatives", "given")
        code = sampler_files(key, sampler, "stories")
        # Stored records have the first two samplers in this form.
        reading |= {"given": {}, "length_matched": {"length_matched": True}}.get(
            sampler, {"negatives": sampler}
        )
        required = {*needed, *(["train"] if "dev" in given else [])}
        if given == ["path"]:
            given = list(SPLITS)
            settings = {**reading, "path": spec["path"], "split": spec.get("split", {})}
            self.collections[folder] = StoryFiles(
                user_files(spec["path"], f"{key}.path"), settings, code=code
            )
        elif given and required <= set(given) <= set(SPLITS) and "split" not in spec:
            files = {split: user_files(spec[split], f"{key}.{split}") for split in given}
            if any(len(paths) > 1 for paths in files.values()):
                raise EnsueError(
                    f"{key}: train, dev and test each name one file. Only `path` takes a folder."
                )
            self.splits[folder] = {
                split: StoryFiles(paths, reading, code=code) for split, paths in files.items()
            }
        else:
            named = "`train`, `dev` and `test`" + ("" if needed else ". `test` or `train` may stand alone")
            raise EnsueError(f"{key}: give `path`, with or without `split`; or else {named}.")
        deviation = f"own stories ({name})" + f" with {sampler.replace('_', '-')} wrong endings" * (
            sampler != "given"
        )
        return Dataset(folder, folder, spec["language"], needed or tuple(given), deviation)
