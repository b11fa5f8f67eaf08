"""Which coherence corpora exist, and where each comes from."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from itertools import product
from typing import Any

from ensue.corpora.languages import language_fault
from ensue.datasets.passages.configurations import DISTANCES, PAIR_SPLITS, Configuration, configurations
from ensue.datasets.passages.settings import PassageSettings
from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.jobs import Files, Job, Settings
from ensue.studies.data.datasets import Dataset, sampler_files
from ensue.studies.data.kept_splits import own_ids, with_kept_ids
from ensue.studies.data.raw_corpora import RawCorpus, resolve_raw
from ensue.studies.data.sources import Sources
from ensue.studies.settings.configuration import Bundle, user_files
from ensue.studies.settings.study_files import StudyFiles
from ensue.studies.settings.types import Config, Preset
from ensue.tasks import BINARY

# The cross-language and cross-domain tables need this one alone.
SHARED_CONFIGURATION = "FW+10"
# The one configuration of pairs that a user has ready. It serves for any that a table asks for.
AS_GIVEN = "pairs"
PAIR_KEYS = ("train", "test", "columns", "side")
PER_CORPUS = ("size", "test_size", "negatives", "prompt_length", "distances")
_WIKIPEDIA_NAME = re.compile(r"wiki-([a-z]{2,12}(?:-[a-z]+)*)")


@dataclass(frozen=True)
class Corpus:
    """The authors' released files, in the manifest under `released`, a `raw` corpus, or pairs as `given`."""

    folder: str
    language: str
    configurations: tuple[str, ...]
    released: str = ""
    raw: RawCorpus | None = None
    settings: Settings = field(default_factory=dict)
    licence: str = ""
    deviation: str = ""
    disjoint_groups: frozenset[int] = frozenset()
    # A table needs just one of these configurations, so each is encoded by itself.
    singled_out: frozenset[str] = frozenset([SHARED_CONFIGURATION])
    given: Settings = field(default_factory=dict)
    splits: tuple[str, ...] = PAIR_SPLITS
    # The file that freezes its split, if the user names one.
    split_ids: tuple[str, ...] = ()

    def dataset(self, configuration: str) -> Dataset:
        if self.configurations == (AS_GIVEN,):
            return Dataset(self.folder, self.folder, self.language, self.splits, self.deviation, task=BINARY)
        folder = f"{self.folder}.{configuration}"
        # The other configurations are encoded together, as they share their prompts and positives.
        group = folder if configuration in self.singled_out else f"{self.folder}.others"
        absent = configuration not in self.configurations
        reason = f"Add {configuration[2:]} to `passages.distances`."
        lacking = dict.fromkeys(PAIR_SPLITS, reason) if absent else {}
        return Dataset(
            folder,
            folder,
            self.language,
            PAIR_SPLITS,
            self.deviation,
            lacking,
            group,
            self.disjoint_groups,
            task=BINARY,
        )

    def released_file(self, configuration: str, split: str) -> str:
        return f"{self.released}/{Configuration.named(configuration).released_folder}/{split}.tsv"


class Corpora:
    """The studies' corpora, which the preset and then the user may point elsewhere or add to."""

    def __init__(self, preset: Preset, config: Config, sources: Sources, bundle: Bundle, files: StudyFiles):
        self._preset, self._config, self._sources = preset, config, sources
        study = files.corpora
        self.by_name: dict[str, Corpus] = {}
        for name in {**study, **config["corpora"]}:
            given, bundled = config["corpora"].get(name), preset.get("corpora", {}).get(name)
            if given and given.keys() & {"from", "keep"}:
                if name in study:
                    raise EnsueError(f"corpora.{name}: a built-in corpus has this name. Choose another.")
                continue
            if given and (given.get("format") == "pairs" or given.keys() & PAIR_KEYS):
                self.by_name[name] = _ready_made(f"own-{name}" if name in study else name, name, given)
                continue
            if bundled and "path" not in (given or {}):
                given = {**bundled, "path": bundle.path(bundled["path"]), **(given or {})}
            if given is None and config["origin"] == "released" and "released" in study[name]:
                corpus = Corpus(name, study[name]["language"], _names(), study[name]["released"])
            else:
                corpus = self._built(name, study.get(name) or _implied(name), given or {})
            tables = (each for each in config["tables"].values() if name in _datasets_of(each))
            singled_out = corpus.singled_out | {
                each["configuration"] for each in tables if "configuration" in each
            }
            # Under a built-in name, a corpus of another format is the user's own, and may hold anything.
            own_format = config["corpora"].get(name, {}).get("format")
            is_own = own_format not in (None, study.get(name, {}).get("format"))
            disjoint = frozenset() if is_own else files.disjoint_groups(name)
            self.by_name[name] = replace(corpus, disjoint_groups=disjoint, singled_out=singled_out)
        self.released = {corpus.folder: corpus for corpus in self.by_name.values() if corpus.released}
        self.built = {corpus.folder: corpus for corpus in self.by_name.values() if corpus.raw}
        self.raw = {corpus.raw.folder: corpus.raw for corpus in self.by_name.values() if corpus.raw}
        self.dumps = {raw.dump_record: raw.dump for raw in self.raw.values() if raw.dump}
        self.distances = next((corpus.settings["distances"] for corpus in self.built.values()), DISTANCES)

    def jobs(self) -> Iterator[Job]:
        for corpus in self.by_name.values():
            for split in corpus.splits if corpus.given else ():
                yield Job(
                    "read_pairs",
                    {"dataset": corpus.folder, "split": split},
                    {"pairs": user_files(corpus.given[split], f"corpora.{corpus.folder}.{split}")[:1]},
                    [corpus.dataset(AS_GIVEN).file(split)],
                    {
                        "language": corpus.language,
                        "side": corpus.given.get("side", "after"),
                        "columns": corpus.given.get("columns"),
                    },
                )
        for corpus in [*self.released.values(), *self.built.values()]:
            yield from self._building_jobs(corpus, corpus.raw) if corpus.raw else self._import_jobs(corpus)

    def _import_jobs(self, corpus: Corpus) -> Iterator[Job]:
        for configuration, split in product(corpus.configurations, PAIR_SPLITS):
            yield Job(
                "import_pairs",
                {"corpus": corpus.folder, "configuration": configuration, "split": split},
                {"pairs": self._sources.path(corpus.released_file(configuration, split))},
                [corpus.dataset(configuration).file(split)],
                {"language": corpus.language},
            )

    def _building_jobs(self, corpus: Corpus, raw: RawCorpus) -> Iterator[Job]:
        yield from with_kept_ids(raw.jobs(), raw.folder)
        inputs: dict[str, Files] = {
            **raw.stored_files(),
            "ids": list(corpus.split_ids),
            **sampler_files(corpus.folder, corpus.settings["negatives"], BINARY),
        }
        outputs = [file for name in corpus.configurations for file in corpus.dataset(name).files()]
        yield Job("pair_passages", {"corpus": corpus.folder}, inputs, outputs, {"settings": corpus.settings})

    def _built(self, name: str, usual: Settings, given: Settings) -> Corpus:
        spec = {**usual, **given}
        is_usual = all(spec.get(key) == usual.get(key) for key in ("format", "language")) and bool(usual)
        needed = ["format", "language"] + ([] if is_usual or spec.get("format") == "wikipedia" else ["path"])
        sizes: dict[str, Any] = {key: spec[key] for key in PER_CORPUS if key in spec}
        if {**self._config["passages"], **sizes}.get("negatives") == "shuffled":
            # Its negatives stand at no distance.
            sizes["distances"] = ()
        # The papers' corpora should have the papers' sizes, and so should one whose size was chosen.
        sizes["shrink"] = "released" not in usual and "size" not in {**self._config["passages"], **sizes}
        try:
            if absent := [f"`{key}`" for key in needed if key not in spec]:
                raise EnsueError(f"give its {', '.join(absent)}.")
            if fault := language_fault(spec["language"]):
                raise EnsueError(fault)
            settings = asdict(PassageSettings(**{**self._config["passages"], **sizes}))
        except EnsueError as error:
            raise EnsueError(f"corpora.{name}: {error}") from error
        raw = resolve_raw(name, spec, settings, self._preset, self._config, self._sources)
        sampler = settings["negatives"]
        sampler_files(f"corpora.{name}", sampler, BINARY)
        matched = f" with {sampler.replace('_', '-')} negatives" if sampler != "exact" else ""
        return Corpus(
            f"{name}-{digest([raw.folder, settings])}",
            spec["language"],
            _names(settings["distances"]),
            raw=raw,
            settings=settings,
            licence=(spec if is_usual else given).get("licence", ""),
            deviation=spec.get("departure", f"pairs built from {raw.origin}") + matched,
            split_ids=tuple(own_ids(spec.get("split", {}), f"corpora.{name}")),
        )


def _ready_made(folder: str, name: str, given: Settings) -> Corpus:
    others = given.keys() - {*PAIR_KEYS, "format", "language", "models", "licence"}
    splits = tuple(filter(given.__contains__, PAIR_SPLITS))
    if others or given.get("format") != "pairs" or not splits or "language" not in given:
        raise EnsueError(
            f"corpora.{name}: ready-made pairs have `format: pairs`, a `language`, and the files `train` and "
            "`test`" + (f", but no `{min(others)}`." if others else ".")
        )
    if folders := [split for split in splits if user_files(given[split], f"corpora.{name}.{split}")[1:]]:
        raise EnsueError(f"corpora.{name}.{folders[0]}: name one file, and not a folder.")
    licence, deviation = given.get("licence", ""), f"own pairs ({name})"
    return Corpus(
        folder,
        given["language"],
        (AS_GIVEN,),
        licence=licence,
        deviation=deviation,
        given=given,
        splits=splits,
    )


def _datasets_of(table: Settings) -> list[str]:
    return [name.strip() for names in (*table["test"], *table.get("train", [])) for name in names.split("+")]


def _names(distances: Iterable[int] = DISTANCES) -> tuple[str, ...]:
    return tuple(configuration.name for configuration in configurations(distances))


def _implied(name: str) -> dict[str, str]:
    """A name such as wiki-sw says all that is needed."""
    wikipedia = _WIKIPEDIA_NAME.fullmatch(name)
    return {"format": "wikipedia", "language": wikipedia[1], "licence": "CC BY-SA 4.0"} if wikipedia else {}
