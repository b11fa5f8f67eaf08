"""Which story datasets exist, and the files that each is read from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import cast

from ensue.corpora.label_files import label_files, tables_among
from ensue.corpora.stories import context_length
from ensue.corpora.story_columns import names_context
from ensue.errors import EnsueError
from ensue.records.items import SPLITS
from ensue.records.jobs import Job, Settings
from ensue.sources.manifest import DOWNLOADS, HubSplit, SourceFile, hub_file
from ensue.studies.data.categories import StorySource, without_kept
from ensue.studies.data.datasets import Dataset, dataset_file, sampler_files
from ensue.studies.data.kept_splits import frozen_stories
from ensue.studies.data.sources import Sources
from ensue.studies.settings.configuration import Bundle, user_files
from ensue.studies.settings.schema import check_known
from ensue.studies.settings.study_files import StudyFiles, placed_splits
from ensue.studies.settings.types import Config, Preset
from ensue.tasks import RANKED

# Under `skip`, this also keeps it from standing in for a gated file.
STAND_IN = "xstorycloze"
# The file beside a dataset's splits that has a user's stories and endings in their own order.
LISTED = "listed"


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
        self.hub_files: dict[str, SourceFile] = {}
        self._further_jobs: list[Job] = []
        self._sources, self._skip = sources, {name.lower() for name in config["skip"]}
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

    def context_length(self, name: str) -> int | None:
        """Of a user's own stories, if their file is at hand."""
        folder = self.by_name[name].folder
        files = self.collections.get(folder) or self.splits.get(folder, {}).get("test")
        if not files:
            return None
        paths = [Path(path) for path in files.paths if not path.startswith(DOWNLOADS)]
        lengths = (context_length(each, files.spec["language"], files.spec["columns"]) for each in paths)
        return next(filter(None, lengths), None)

    def jobs(self) -> Iterator[Job]:
        yield from self._further_jobs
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
                f"results/datasets/{folder}/split.csv",
            ]
            inputs = {"files": files.paths, "ids": files.ids, **files.code}
            yield Job("split_stories", {"dataset": folder}, inputs, outputs, {"spec": files.spec})

    def _built_in(self, name: str, folder: str, spec: Settings) -> Dataset:
        key, splits, lacking = f"stories.{name}", {}, dict[str, str]()
        reading = {each: spec[each] for each in ("language", "columns", "negatives") if each in spec}
        if "columns" in reading:
            reading["columns"] = without_kept(reading["columns"])
        code = sampler_files(key, spec.get("negatives", "given"), RANKED)
        departure, has_stand_in = spec.get("departure", ""), False
        for split in filter(spec.__contains__, SPLITS):
            entry = spec[split]
            if "dataset" in entry:
                path, reason = self._on_hub(entry), ""
            elif self._takes_stand_in(entry):
                hint = f"{self._sources.lacking(entry['source'])} Or add {STAND_IN} to `skip`, to do without."
                path, reason = self._on_hub(entry["otherwise"], hint), ""
                departure, has_stand_in = entry["otherwise"]["departure"], True
            elif "source" in entry:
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
        dataset = Dataset(folder, folder, spec["language"], tuple(splits), departure, lacking)
        dataset = self._with_source(dataset, spec)
        return replace(
            dataset, id_files=self._ids_behind(key, spec.get("translates")), has_stand_in=has_stand_in
        )

    def _with_source(self, dataset: Dataset, spec: Settings) -> Dataset:
        if collection := self.collections.get(dataset.folder):
            files = dict.fromkeys(SPLITS, collection.paths)
        else:
            files = {split: each.paths for split, each in self.splits[dataset.folder].items()}
        source = StorySource(files, spec["language"], spec.get("columns"), spec["path"] if collection else "")
        return replace(dataset, source=source, has_context=names_context(source.columns))

    def _takes_stand_in(self, entry: Settings) -> bool:
        is_wanted = (
            "otherwise" in entry and STAND_IN not in self._skip and self._sources.lacking(entry["source"])
        )
        return bool(is_wanted and self._sources.is_within_reach(hub_file(entry["otherwise"])))

    def _on_hub(self, entry: Settings, hint: str = "") -> str:
        split = cast(HubSplit, {key: entry[key] for key in HubSplit.__annotations__ if key in entry})
        self.hub_files[hub_file(split)] = {"checksum": None, "hub": split, "hint": hint}
        return self._sources.path(hub_file(split))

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
        reading = {"language": spec["language"], "columns": without_kept(spec.get("columns"))}
        sampler = spec.get("negatives", "given")
        code = sampler_files(key, sampler, RANKED)
        # Stored records have the first two samplers in this form.
        reading |= {"given": {}, "length_matched": {"length_matched": True}}.get(
            sampler, {"negatives": sampler}
        )
        required = {*needed, *(["train"] if "dev" in given else [])}
        if "dataset" in spec and (Path(spec["dataset"]).exists() or "path" in spec):
            raise EnsueError(
                f"{key}: `dataset` is a name on Hugging Face, with `test`. A folder goes under `path`."
            )
        if given == ["path"]:
            given = list(SPLITS)
            settings = {**reading, "path": spec["path"], "split": spec.get("split", {})}
            collection = user_files(spec["path"], f"{key}.path")
            frozen = frozen_stories(folder, settings, collection, key)
            self._further_jobs += frozen.jobs
            tables = tables_among(list(map(Path, collection)), reading["columns"])
            labels = map(str, label_files(tables, reading["columns"]))
            collection = list(dict.fromkeys([*collection, *labels]))
            self.collections[folder] = StoryFiles(collection, settings, frozen.files, code)
        elif given and required <= set(given) <= set(SPLITS) and "split" not in spec:
            files = {
                split: [self._on_hub({**spec, "split": spec[split]})]
                if "dataset" in spec
                else user_files(spec[split], f"{key}.{split}")
                for split in given
            }
            if any(len(paths) > 1 for paths in files.values()):
                raise EnsueError(
                    f"{key}: train, dev and test each name one file. Only `path` takes a folder."
                )
            self.splits[folder] = {
                split: StoryFiles(paths, reading, code=code)
                for split, paths in _with_label_files(files, reading["columns"]).items()
            }
        else:
            named = "`train`, `dev` and `test`" + ("" if needed else ". `test` or `train` may stand alone")
            raise EnsueError(f"{key}: give `path`, with or without `split`; or else {named}.")
        deviation = f"own stories ({name})"
        if sampler != "given":
            deviation += f" with {sampler.replace('_', '-')} wrong endings"
        dataset = Dataset(folder, folder, spec["language"], needed or tuple(given), deviation)
        dataset = self._with_source(dataset, spec)
        if sampler != "given" or "test" not in given:
            return dataset
        paths = (self.collections.get(folder) or self.splits[folder]["test"]).paths
        listing, listed = {**reading, "path": spec.get("path", paths[0])}, dataset.file(LISTED)
        self._further_jobs.append(
            Job("list_stories", {"dataset": folder}, {"files": paths}, [listed], {"spec": listing})
        )
        return replace(dataset, listed=listed)


def _with_label_files(files: Mapping[str, list[str]], columns: Settings | None) -> dict[str, list[str]]:
    """Each split's table, followed by its file of answers if it has one."""
    label_files(list(dict.fromkeys(Path(table) for (table,) in files.values())), columns)
    return {
        split: [table, *map(str, label_files([Path(table)], columns))] for split, (table,) in files.items()
    }
