"""Which datasets of rated texts exist, and the files that each is read from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ensue.corpora.rated_texts import lacks_column
from ensue.corpora.text_columns import text_layouts
from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.items import SPLITS
from ensue.records.jobs import Job, Settings
from ensue.sources.manifest import DOWNLOADS
from ensue.studies.data.categories import StorySource, without_kept
from ensue.studies.data.datasets import Dataset, dataset_file
from ensue.studies.data.sources import Sources
from ensue.studies.settings.configuration import user_files
from ensue.studies.settings.schema import check_known
from ensue.studies.settings.study_files import StudyFiles
from ensue.studies.settings.types import Config
from ensue.tasks import GRADED


@dataclass(frozen=True)
class TextSource(StorySource):
    """Where one table holds several splits, `split_values` has what its split column says for each."""

    split_values: Mapping[str, str] = field(default_factory=dict)

    def reading(self, split: str, columns: Settings | None) -> Settings:
        return {"language": self.language, "columns": columns, "split": self.split_values.get(split, "")}

    def job(self, folder: str, split: str, items: str, headers: Sequence[str]) -> Job:
        name = split if tuple(headers) == self.kept else f"{split}-{digest(list(headers))}"
        return Job(
            "text_categories",
            {"dataset": folder, "name": name},
            {"texts": self.files[split]},
            [f"results/datasets/{folder}/categories/{name}.json"],
            {"spec": self.reading(split, {**(self.columns or {}), "keep": list(headers)})},
        )

    def lacks(self, header: str) -> bool:
        """Whether the test set has no such column. Planning reads no download, so that must `keep` it."""
        (file,) = self.files["test"]
        if file.startswith(DOWNLOADS):
            return header not in self.kept
        return lacks_column(Path(file), self.language, self.columns, header)


class TextDatasets:
    """The built-in rated texts, and the user's own."""

    def __init__(self, study: StudyFiles, config: Config, sources: Sources) -> None:
        self.by_name: dict[str, Dataset] = {}
        self.sources: dict[str, TextSource] = {}
        for name, spec in study.texts.items():
            self._add_built_in(name, spec, sources)
            self.by_name[name] = replace(self.by_name[name], disjoint_groups=study.disjoint_groups(name))
        for name, spec in config["texts"].items():
            self._add_own(name, spec)

    def jobs(self) -> Iterator[Job]:
        for name, source in self.sources.items():
            for split, files in source.files.items():
                yield Job(
                    "text_split",
                    {"dataset": name, "split": split},
                    {"texts": files},
                    [dataset_file(name, split), unrated_file(name, split)],
                    {"spec": source.reading(split, without_kept(source.columns))},
                )
            yield from self.by_name[name].kept_jobs().values()

    def _add_built_in(self, name: str, spec: Settings, sources: Sources) -> None:
        files, lacking = {}, {}
        for split in filter(spec.__contains__, SPLITS):
            entry = spec[split]
            if "source" in entry:
                known = sources.downloads | sources.gated
                check_known(f"texts.{name}.{split}", "source", [entry["source"]], known)
                path, reason = sources.path(entry["source"]), sources.lacking(entry["source"])
            else:
                path = entry["file"]
                reason = "" if Path(path).is_file() else f"There is no file {path}."
            files[split] = [path]
            if reason:
                lacking[split] = reason
        source = TextSource(files, spec["language"], spec.get("columns"))
        self._add(name, source, spec.get("departure", name), lacking)

    def _add_own(self, name: str, spec: Settings) -> None:
        key, given = f"texts.{name}", {split: spec[split] for split in SPLITS if split in spec}
        if name.startswith(("own-", "demo-")):
            raise EnsueError(f"{key}: names that start with own- or demo- are Ensue's. Choose another.")
        if not given or ("dev" in given and "train" not in given):
            raise EnsueError(
                f"{key}: give `test`, `train` or both, and `dev` only with `train`. Each names a file. "
                "With `path`, each names a value in that file's split column, as in `train: dev`."
            )
        columns, deviation = spec.get("columns"), f"own texts ({name})"
        if "path" in spec:
            if len({value.casefold() for value in given.values()}) < len(given):
                raise EnsueError(f"{key}: two splits name the same rows. Give each its own value.")
            files = dict.fromkeys(given, _one_file(spec["path"], f"{key}.path"))
            deviation += "".join(f", '{value}' rows as {split}" for split, value in given.items())
            self._add(name, TextSource(files, spec["language"], columns, split_values=given), deviation, {})
        elif "split" in (columns or {}):
            raise EnsueError(
                f"{key}: a split column divides the file under `path`. Name the file there, and that "
                "column's values under `train` and `test`."
            )
        else:
            files = {split: _one_file(path, f"{key}.{split}") for split, path in given.items()}
            self._add(name, TextSource(files, spec["language"], columns), deviation, {})

    def _add(self, name: str, source: TextSource, deviation: str, lacking: Mapping[str, str]) -> None:
        try:
            text_layouts(source.columns)
        except EnsueError as error:
            raise EnsueError(f"texts.{name}.{error}") from None
        self.sources[name] = source
        self.by_name[name] = Dataset(
            name, name, source.language, tuple(source.files), deviation, lacking, task=GRADED, source=source
        )


def unrated_file(folder: str, split: str) -> str:
    """It lists the texts that a split leaves out, as they have no rating."""
    return f"results/datasets/{folder}/{split}.unrated.json"


def _one_file(path: str, key: str) -> list[str]:
    if Path(path).expanduser().is_dir():
        raise EnsueError(f"{key}: {path} is a folder. Name one table, with a row for each text.")
    return user_files(path, key)
