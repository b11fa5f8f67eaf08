"""Where a raw corpus is read from, and how."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ensue.corpora.languages import primary_language
from ensue.corpora.languages.data import own_files
from ensue.records.digests import digest
from ensue.records.jobs import Job, Settings
from ensue.studies.data.sources import Sources
from ensue.studies.settings.configuration import user_files
from ensue.studies.settings.types import Config, Preset


@dataclass(frozen=True)
class RawCorpus:
    """Documents under `results/corpora/FOLDER`.

    `source` is a path or an address, unless `dump` says which dump to look for on a server.
    A dump is sampled as it is read, by the passage settings in `selection`. Other corpora are kept whole,
    so that a new size or seed rereads nothing.
    """

    folder: str
    origin: str
    source: str
    inputs: list[str]
    reading: Settings
    selection: Settings | None
    dump: dict[str, str] | None

    @property
    def module(self) -> str:
        return f"ensue.corpora.{self.reading['format']}"

    @property
    def is_streamed(self) -> bool:
        return bool(self.dump) or is_address(self.source)

    @property
    def dump_record(self) -> str:
        """Named by the request alone, so that other settings and presets read the same dump."""
        return f"{self.reading['language']}-{digest(self.dump)}"

    def input_files(self) -> dict[str, list[str]]:
        stanza = self.reading["splitter"] == "stanza"
        return {
            "files": self.inputs,
            "dump": [f"resources/downloads/wikipedia/{self.dump_record}.json"] if self.dump else [],
            "stanza": [f"resources/models/stanza/{self.reading['language']}"] if stanza else [],
        }

    def stored_files(self) -> dict[str, str]:
        folder = f"results/corpora/{self.folder}"
        return {"documents": f"{folder}/documents.jsonl", "reading": f"{folder}/reading.json"}

    def jobs(self) -> Iterator[Job]:
        files = self.input_files()
        if self.dump:
            yield Job("find_dump", {"record": self.dump_record}, {}, files["dump"], {"wanted": self.dump})
        if files["stanza"]:
            yield Job("fetch_stanza", {"language": self.reading["language"]}, {}, files["stanza"])
        yield Job(
            "read_corpus",
            {"corpus": self.folder},
            files,
            list(self.stored_files().values()),
            {"source": self.source, "reading": self.reading, "selection": self.selection},
            self.reading["format"],
            resources={"threads": 16 if self.selection else 1},
        )


def resolve_raw(
    name: str,
    spec: Settings,
    settings: Settings,
    preset: Preset,
    config: Config,
    sources: Sources,
) -> RawCorpus:
    reading = _reading(spec, preset, config)
    source, inputs, dump = _source(spec, f"corpora.{name}", config, sources)
    if isinstance(templates := reading["options"].get("templates"), str):
        inputs += user_files(templates, f"templates.{spec['language']}")
    inputs += map(str, own_files(spec["language"]))
    selection = settings if spec["format"] == "wikipedia" else None
    origin = Path(spec["path"]).name if "path" in spec else spec["format"]
    folder = f"{name}-{digest([origin, dump, reading, selection])}"
    return RawCorpus(folder, origin, source, inputs, reading, selection, dump)


def _reading(spec: Settings, preset: Preset, config: Config) -> Settings:
    def for_language(by_language: Settings) -> Any:
        return by_language.get(spec["language"], by_language.get(primary_language(spec["language"])))

    options = dict(spec.get("options", {}))
    if spec["format"] == "wikipedia":
        options["extractor"] = config["extractor"] or preset.get("extractor", "clean")
        options["templates"] = for_language(config["templates"])
    return {
        "format": spec["format"],
        "language": spec["language"],
        "splitter": config["splitter"] or preset.get("splitter", "sentencex"),
        "abbreviations": for_language(config["abbreviations"]) or [],
        "options": options,
    }


def _source(
    spec: Settings, key: str, config: Config, sources: Sources
) -> tuple[str, list[str], dict[str, str] | None]:
    """Return the source, the local files that it consists of, and the dump to look for."""
    path = spec.get("path") or _mirrored(spec, config)
    if path and not is_address(path):
        path = str(Path(path).expanduser())
        return path, [*user_files(path, f"{key}.path"), *_index(path, spec, key)], None
    if spec["format"] == "wikipedia":
        return "", [], {"address": path} if path else {"language": spec["language"], **config["dumps"]}
    if path or spec["format"] == "mtedx":
        return path or sources.downloads[spec["source"]]["url"], [], None
    return sources.path(spec["source"]), [sources.path(spec["source"])], None


def _mirrored(spec: Settings, config: Config) -> str:
    """Dumps and mTEDx archives are too large to copy, so they are read where they lie."""
    if config["mirror"] is None or spec["format"] not in ("wikipedia", "mtedx"):
        return ""
    wiki, date = spec["language"].replace("-", "_"), config["dumps"]["date"].replace("latest", "*")
    dump = f"wikipedia/{wiki}wiki-{date}-pages-articles-multistream.xml.bz2"
    return max(
        map(str, config["mirror"].glob(dump if spec["format"] == "wikipedia" else spec["source"])), default=""
    )


def _index(dump: str, spec: Settings, key: str) -> list[str]:
    if spec["format"] != "wikipedia":
        return []
    from ensue.corpora.wikipedia.multistream import index_beside

    index = spec.get("options", {}).get("index") or index_beside(dump)
    return user_files(index, f"{key}.options.index") if index and not is_address(index) else []


def is_address(path: str) -> bool:
    return bool(re.match("https?://", path))
