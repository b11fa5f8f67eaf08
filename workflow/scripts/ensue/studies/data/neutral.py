"""Datasets that keep only some items of another, and the audit's settings that they share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ensue.errors import EnsueError
from ensue.records.cues import CHOICES, CONTEXT_FREE, ENCODED, ENCODER_NAME
from ensue.records.item_audits import CUE_NEUTRAL, FILTERS
from ensue.records.jobs import Job, Settings
from ensue.studies.data.corpora import Corpus
from ensue.studies.data.datasets import Dataset
from ensue.studies.models import Checkpoint
from ensue.studies.settings.schema import check_known, conform
from ensue.studies.settings.study import StudySettings

KEYS = ("from", "keep", "cues", "models")
ALL_UNDER_TEST = (
    "{}: every encoder that could choose its cue-neutral items is also tested on them, and would score too "
    f"low. Name another under `audit.other_encoders`, or give the dataset `cues` without '{ENCODED}'."
)


def audit_config(study: StudySettings) -> Settings:
    schema = study.bundle.read("workflow/schemas/audit.schema.yaml")
    config: Settings = conform({**study.preset.get("audit", {}), **study.config["audit"]}, schema, "audit")
    return config


def audit_encoder(study: StudySettings) -> Checkpoint | None:
    return None if ENCODER_NAME in study.skip else Checkpoint(audit_config(study)["encoder"])


def chosen_cues(key: str, given: Sequence[str], study: StudySettings) -> list[str]:
    names = [name.lower().replace("_", " ").replace("-", " ") for name in given] or list(CONTEXT_FREE)
    check_known(key, "cue", names, CHOICES)
    cues = [name for name in CHOICES if name in names and (name != ENCODED or ENCODER_NAME not in study.skip)]
    if not cues:
        raise EnsueError(f"{key}: its only cue needs the encoder. Take {ENCODER_NAME} out of `skip`.")
    return cues


def card_of(dataset: Dataset, split: str) -> str:
    return dataset.file(split).replace(".jsonl", ".kept.md")


class Keeping(NamedTuple):
    """`filters` drop flagged items first. The rest are then made neutral to `cues`, if there are any."""

    filters: list[str]
    cues: list[str]

    def description(self, source: str) -> str:
        qualities = [*self.filters, *([f"neutral to {', '.join(self.cues)}"] if self.cues else [])]
        return f"the items of {source} that are {' and '.join(qualities)}"

    def filtered(self, kept: Dataset) -> Dataset:
        """Where the filters put their items."""
        return replace(kept, folder=f"{kept.folder}.filtered") if self.cues else kept


class NeutralData:
    """`stories` and `corpora` are those that the configuration makes `from` another."""

    def __init__(
        self, study: StudySettings, datasets: Mapping[str, Dataset], corpora: Mapping[str, Corpus]
    ) -> None:
        self._study = study
        self.stories: dict[str, Dataset] = {}
        self.corpora: dict[str, Corpus] = {}
        self._derived: list[tuple[Dataset, Dataset, Keeping]] = []
        for name, source, keeping in self._entries("stories", study.config["stories"], datasets):
            data = datasets[source]
            self.stories[name] = replace(
                data,
                folder=name,
                origin=name,
                group="",
                deviation=_joined(data.deviation, keeping.description(source)),
                listed=data.listed or data.file("test"),
            )
            self._derived.append((data, self.stories[name], keeping))
        for name, source, keeping in self._entries("corpora", study.config["corpora"], corpora):
            corpus = corpora[source]
            own = replace(
                corpus,
                folder=name,
                released="",
                raw=None,
                given={},
                deviation=_joined(corpus.deviation, keeping.description(source)),
            )
            self.corpora[name] = own
            self._derived += [
                (corpus.dataset(each), own.dataset(each), keeping) for each in own.configurations
            ]

    def _entries(self, section: str, given: Settings, known: Settings) -> Iterator[tuple[str, str, Keeping]]:
        for name, spec in given.items():
            key = f"{section}.{name}"
            if spec.keys() & {"from", "keep", "cues"}:
                if not spec.keys() >= {"from", "keep"} or spec.keys() - KEYS:
                    raise EnsueError(
                        f"{key}: give `from` and `keep`, with no other keys but `cues` and `models`."
                    )
                if name in known:
                    raise EnsueError(f"{key}: a built-in dataset has this name. Choose another.")
                check_known(f"{key}.from", "dataset", [spec["from"]], known)
                yield name, spec["from"], self._keeping(key, spec)

    def _keeping(self, key: str, spec: Settings) -> Keeping:
        given = [spec["keep"]] if isinstance(spec["keep"], str) else spec["keep"]
        check_known(f"{key}.keep", "filter", given, FILTERS)
        filters = [name for name in FILTERS if name in given and name != CUE_NEUTRAL]
        if CUE_NEUTRAL in given:
            return Keeping(filters, chosen_cues(f"{key}.cues", spec.get("cues", []), self._study))
        if "cues" in spec:
            raise EnsueError(f"{key}: `cues` needs {CUE_NEUTRAL} under `keep`.")
        return Keeping(filters, [])

    def cards(self, datasets: Sequence[Dataset]) -> list[str]:
        cards = []
        for _, kept, keeping in self._derived:
            if kept in datasets:
                steps = [keeping.filtered(kept), kept] if keeping.filters and keeping.cues else [kept]
                cards += [card_of(step, split) for split in kept.splits for step in steps]
        return cards

    def jobs(self, encoder_of: Callable[[str], Checkpoint | None]) -> Iterator[Job]:
        """`encoder_of` gives, for a dataset's folder, an encoder that no table tests on that dataset."""
        for source, kept, keeping in self._derived:
            cues = keeping.cues
            if keeping.filters:
                yield from _filter_jobs(source, keeping.filtered(kept), keeping.filters)
                source = keeping.filtered(kept)
            if not cues:
                continue
            encoder, refusal = None, ""
            if ENCODED in cues:
                encoder = encoder_of(kept.folder)
                if encoder is None:
                    refusal = ALL_UNDER_TEST.format(kept.folder)
            for split in kept.splits:
                # As in the audit, the cues learn from the first split that there is.
                inputs = {
                    "train": source.files()[:1],
                    "split": source.file(split),
                    "checkpoint": [encoder.file] if encoder else [],
                }
                yield Job(
                    "keep_neutral",
                    {"dataset": kept.folder, "split": split},
                    inputs,
                    [kept.file(split), card_of(kept, split)],
                    {"cues": cues},
                    refusal=refusal,
                    resources={"threads": self._study.threads},
                )


def _filter_jobs(source: Dataset, filtered: Dataset, filters: list[str]) -> Iterator[Job]:
    for split in filtered.splits:
        # An item's twin may lie in any split.
        inputs = {"splits": list(dict.fromkeys([*source.files(), source.file(split)]))}
        outputs = [filtered.file(split), card_of(filtered, split)]
        yield Job(
            "keep_items", {"dataset": filtered.folder, "split": split}, inputs, outputs, {"filters": filters}
        )


def _joined(*deviations: str) -> str:
    return "; ".join(filter(None, deviations))
