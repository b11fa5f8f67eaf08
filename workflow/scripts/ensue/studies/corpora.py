"""Which coherence corpora exist, and where each comes from."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from ensue.corpora.languages import language_fault
from ensue.datasets.passages.configurations import DISTANCES, PAIR_SPLITS, Configuration, configurations
from ensue.datasets.passages.settings import PassageSettings
from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.studies.configuration import Bundle
from ensue.studies.datasets import Dataset
from ensue.studies.raw_corpora import RawCorpus, resolve_raw
from ensue.studies.sources import Sources

# The cross-language and cross-domain tables need this one alone.
SHARED_CONFIGURATION = "FW+10"
_WIKIPEDIA_NAME = re.compile(r"wiki-([a-z]{2,12}(?:-[a-z]+)*)")


@dataclass(frozen=True)
class Corpus:
    """The authors' released files, in the manifest under `released`, or else a `raw` corpus."""

    folder: str
    language: str
    configurations: tuple[str, ...]
    released: str = ""
    raw: RawCorpus | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    licence: str = ""
    departure: str = ""
    vetted: bool = True

    def dataset(self, configuration: str) -> Dataset:
        folder = f"{self.folder}.{configuration}"
        # The other configurations are encoded together, as they share their prompts and positives.
        group = folder if configuration == SHARED_CONFIGURATION else f"{self.folder}.others"
        absent = configuration not in self.configurations
        reason = f"Add {configuration[2:]} to `passages.distances`."
        lacking = dict.fromkeys(PAIR_SPLITS, reason) if absent else {}
        return Dataset(
            folder,
            folder,
            self.language,
            PAIR_SPLITS,
            self.departure,
            lacking,
            group,
            self.vetted,
            split_by_document=True,
        )

    def released_file(self, configuration: str, split: str) -> str:
        return f"{self.released}/{Configuration.named(configuration).released_folder}/{split}.tsv"


class Corpora:
    """The study's corpora, which the preset and then the user may point elsewhere or add to."""

    def __init__(
        self, preset: Mapping[str, Any], config: Mapping[str, Any], sources: Sources, bundle: Bundle
    ):
        self._preset, self._config, self._sources = preset, config, sources
        study = bundle.read("config/studies/coherence.yaml")["corpora"]
        self.by_name: dict[str, Corpus] = {}
        for name in {**study, **config["corpora"]}:
            given, bundled = config["corpora"].get(name), preset.get("corpora", {}).get(name)
            if bundled and "path" not in (given or {}):
                given = {**bundled, "path": bundle.path(bundled["path"]), **(given or {})}
            if given is None and config["origin"] == "released":
                self.by_name[name] = Corpus(name, study[name]["language"], _names(), study[name]["released"])
            else:
                self.by_name[name] = self._built(name, study.get(name) or _implied(name), given or {})
        self.released = {corpus.folder: corpus for corpus in self.by_name.values() if not corpus.raw}
        self.built = {corpus.folder: corpus for corpus in self.by_name.values() if corpus.raw}
        self.raw = {corpus.raw.folder: corpus.raw for corpus in self.by_name.values() if corpus.raw}
        self.dumps = {raw.dump_record: raw.dump for raw in self.raw.values() if raw.dump}
        self.distances = next((corpus.settings["distances"] for corpus in self.built.values()), DISTANCES)

    def _built(self, name: str, usual: Mapping[str, Any], given: Mapping[str, Any]) -> Corpus:
        spec = {**usual, **given}
        is_usual = all(spec.get(part) == usual.get(part) for part in ("format", "language")) and bool(usual)
        needed = ["format", "language"] + ([] if is_usual or spec.get("format") == "wikipedia" else ["path"])
        sizes: dict[str, Any] = {
            part: spec[part] for part in ("size", "test_size", "negatives") if part in spec
        }
        # The papers' corpora should have the papers' sizes, and so should one whose size was chosen.
        sizes["shrink"] = "released" not in usual and "size" not in {**self._config["passages"], **sizes}
        try:
            if absent := [f"`{part}`" for part in needed if part not in spec]:
                raise EnsueError(f"give its {', '.join(absent)}.")
            if fault := language_fault(spec["language"]):
                raise EnsueError(fault)
            settings = asdict(PassageSettings(**{**self._config["passages"], **sizes}))
        except EnsueError as error:
            raise EnsueError(f"corpora.{name}: {error}") from error
        raw = resolve_raw(name, spec, settings, self._preset, self._config, self._sources)
        matched = " with length-matched negatives" if settings["negatives"] == "length_matched" else ""
        return Corpus(
            f"{name}-{digest([raw.folder, settings])}",
            spec["language"],
            _names(settings["distances"]),
            raw=raw,
            settings=settings,
            licence=(spec if is_usual else given).get("licence", ""),
            departure=spec.get("departure", f"pairs built from {raw.origin}") + matched,
            vetted="released" in usual,
        )


def _names(distances: Iterable[int] = DISTANCES) -> tuple[str, ...]:
    return tuple(configuration.name for configuration in configurations(distances))


def _implied(name: str) -> dict[str, str]:
    """A name such as wiki-sw says all that is needed."""
    wikipedia = _WIKIPEDIA_NAME.fullmatch(name)
    return {"format": "wikipedia", "language": wikipedia[1], "licence": "CC BY-SA 4.0"} if wikipedia else {}
