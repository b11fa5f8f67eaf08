"""Which coherence corpora exist, and where each comes from."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ensue.datasets.configurations import DISTANCES, SPLITS, Configuration, configurations
from ensue.datasets.passage_settings import PassageSettings
from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.studies.configuration import Bundle, user_files
from ensue.studies.datasets import Dataset
from ensue.studies.sources import Sources

# The cross-language and cross-domain tables need this one alone.
SHARED_CONFIGURATION = "FW+10"
_WIKIPEDIA_NAME = re.compile(r"wiki-([a-z]{2,12}(?:-[a-z]+)*)")


@dataclass(frozen=True)
class RawCorpus:
    """`source` is a path or an address, unless `dump` says how to find the dump that stands in for it."""

    source: str
    inputs: list[str]
    reading: dict[str, Any]
    settings: dict[str, Any]
    licence: str
    dump: dict[str, str] | None = None

    def input_files(self, folder: str) -> dict[str, list[str]]:
        stanza = self.reading["splitter"] == "stanza"
        return {
            "files": self.inputs,
            "dump": [f"results/corpora/{folder}/dump.json"] if self.dump else [],
            "stanza": [f"resources/models/stanza/{self.reading['language']}"] if stanza else [],
        }

    @property
    def module(self) -> str:
        return f"ensue.corpora.{self.reading['format']}"

    @property
    def selection(self) -> dict[str, Any] | None:
        """A dump is sampled as it is read. Other corpora are kept whole, so a new size rereads nothing."""
        return self.settings if self.reading["format"] == "wikipedia" else None


@dataclass(frozen=True)
class Corpus:
    """The authors' released files, in the manifest under `released`, or else a `raw` corpus."""

    folder: str
    language: str
    configurations: tuple[str, ...]
    released: str = ""
    raw: RawCorpus | None = None
    departure: str = ""

    def dataset(self, configuration: str) -> Dataset:
        folder = f"{self.folder}.{configuration}"
        # The other configurations are encoded together, as they share their prompts and positives.
        group = folder if configuration == SHARED_CONFIGURATION else f"{self.folder}.others"
        absent = configuration not in self.configurations
        reason = f"Add {configuration[2:]} to `passages.distances`."
        lacking = dict.fromkeys(SPLITS, reason) if absent else {}
        return Dataset(folder, folder, self.language, SPLITS, self.departure, lacking, group)

    def released_file(self, configuration: str, split: str) -> str:
        return f"{self.released}/{Configuration.named(configuration).released_folder}/{split}.tsv"


class Corpora:
    """The study's corpora, which the preset and then the user may point elsewhere or add to."""

    def __init__(
        self, preset: Mapping[str, Any], config: Mapping[str, Any], sources: Sources, bundle: Bundle
    ):
        self._preset, self._config, self._sources = preset, config, sources
        study = bundle.read("config/studies/coherence.yaml")["corpora"]
        bundled = {
            name: {**spec, "path": bundle.path(spec["path"])}
            for name, spec in preset.get("corpora", {}).items()
        }
        self.by_name: dict[str, Corpus] = {}
        for name in {**study, **config["corpora"]}:
            given = {**bundled.get(name, {}), **config["corpora"].get(name, {})}
            if name in config["corpora"] and "path" in config["corpora"][name]:
                given = config["corpora"][name]
            if name in study and not given and config["origin"] == "released":
                names = tuple(configuration.name for configuration in configurations())
                self.by_name[name] = Corpus(name, study[name]["language"], names, study[name]["released"])
            else:
                self.by_name[name] = self._raw(name, study.get(name) or _implied(name), given)
        self.by_folder = {corpus.folder: corpus for corpus in self.by_name.values()}
        self.raw = {corpus.folder: corpus.raw for corpus in self.by_name.values() if corpus.raw}
        self.distances = next((raw.settings["distances"] for raw in self.raw.values()), DISTANCES)

    def _raw(self, name: str, usual: Mapping[str, Any], given: Mapping[str, Any]) -> Corpus:
        key, spec = f"corpora.{name}", {**usual, **given}
        absent = [part for part in ("format", "language") if part not in spec]
        if "path" not in spec and spec.get("format") not in ("wikipedia", usual.get("format", "wikipedia")):
            absent.append("path")
        if absent:
            raise EnsueError(f"{key}: give its {' and '.join(f'`{part}`' for part in absent)}.")
        sizes = {part: spec[part] for part in ("size", "test_size") if part in spec}
        try:
            settings = PassageSettings(**{**self._config["passages"], **sizes})
        except EnsueError as error:
            raise EnsueError(f"{key}: {error}") from error
        reading = self._reading(spec)
        source, inputs, dump = self._source(spec, key)
        if isinstance(templates := reading["options"].get("templates"), str):
            inputs = [*inputs, *user_files(templates, f"templates.{spec['language']}")]
        licence = (
            spec.get("licence", "") if spec["format"] == usual.get("format") else given.get("licence", "")
        )
        raw = RawCorpus(source, inputs, reading, asdict(settings), licence, dump)
        origin = Path(spec["path"]).name if "path" in spec else spec["format"]
        folder = f"{name}-{digest([origin, dump, reading, asdict(settings)])}"
        names = tuple(configuration.name for configuration in configurations(settings.distances))
        departure = spec.get("departure", f"pairs built from {origin}")
        return Corpus(folder, spec["language"], names, raw=raw, departure=departure)

    def _reading(self, spec: Mapping[str, Any]) -> dict[str, Any]:
        config, language = self._config, spec["language"]
        options = dict(spec.get("options", {}))
        if spec["format"] == "wikipedia":
            options["extractor"] = config["extractor"] or self._preset.get("extractor", "clean")
            if language in config["templates"]:
                options["templates"] = config["templates"][language]
        return {
            "format": spec["format"],
            "language": language,
            "splitter": config["splitter"] or self._preset.get("splitter", "sentencex"),
            "abbreviations": config["abbreviations"].get(language, []),
            "options": options,
        }

    def _source(self, spec: Mapping[str, Any], key: str) -> tuple[str, list[str], dict[str, str] | None]:
        path, mirror = spec.get("path"), self._config["mirror"]
        if path and not re.match("https?://", path):
            return str(Path(path).expanduser()), user_files(path, f"{key}.path"), None
        if spec["format"] == "wikipedia":
            return (
                "",
                [],
                {"address": path} if path else {"language": spec["language"], **self._config["dumps"]},
            )
        if path:
            return path, [], None
        name = spec["source"]
        if spec["format"] != "mtedx":
            return self._sources.path(name), [self._sources.path(name)], None
        # These archives are nearly all audio, so they are read where they lie and never copied.
        if mirror and (mirror / name).is_file():
            return str(mirror / name), [str(mirror / name)], None
        return self._sources.downloads[name]["url"], [], None


def _implied(name: str) -> dict[str, str]:
    """A name such as wiki-sw says all that is needed."""
    wikipedia = _WIKIPEDIA_NAME.fullmatch(name)
    return {"format": "wikipedia", "language": wikipedia[1], "licence": "CC BY-SA 4.0"} if wikipedia else {}
