"""Datasets that keep only the cue-neutral items of another, and the audit's settings that they share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ensue.errors import EnsueError
from ensue.records.cues import CHOICES, CONTEXT_FREE, ENCODED, ENCODER_NAME
from ensue.records.jobs import Job, Settings
from ensue.studies.data.corpora import Corpus
from ensue.studies.data.datasets import Dataset
from ensue.studies.models import Checkpoint
from ensue.studies.settings.schema import check_known, conform
from ensue.studies.settings.study import StudySettings

KEYS = ("from", "keep", "cues", "models")


def audit_config(study: StudySettings) -> Settings:
    schema = study.bundle.read("workflow/schemas/audit.schema.yaml")
    config: Settings = conform(study.preset.get("audit", {}) | study.config["audit"], schema, "audit")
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


class NeutralData:
    """`stories` and `corpora` are those that the configuration makes `from` another."""

    def __init__(
        self, study: StudySettings, datasets: Mapping[str, Dataset], corpora: Mapping[str, Corpus]
    ) -> None:
        self._study = study
        self.stories: dict[str, Dataset] = {}
        self.corpora: dict[str, Corpus] = {}
        self._derived: list[tuple[Dataset, Dataset, list[str]]] = []
        for name, source, cues, text in self._entries("stories", study.config["stories"], datasets):
            data = datasets[source]
            self.stories[name] = replace(
                data,
                folder=name,
                origin=name,
                group="",
                deviation=_joined(data.deviation, text),
                listed=data.listed or data.file("test"),
            )
            self._derived.append((data, self.stories[name], cues))
        for name, source, cues, text in self._entries("corpora", study.config["corpora"], corpora):
            corpus = corpora[source]
            own = replace(
                corpus,
                folder=name,
                released="",
                raw=None,
                given={},
                deviation=_joined(corpus.deviation, text),
            )
            self.corpora[name] = own
            self._derived += [(corpus.dataset(each), own.dataset(each), cues) for each in own.configurations]

    def _entries(
        self, section: str, given: Settings, known: Settings
    ) -> Iterator[tuple[str, str, list[str], str]]:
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
                cues = chosen_cues(f"{key}.cues", spec.get("cues", []), self._study)
                yield (
                    name,
                    spec["from"],
                    cues,
                    f"the items of {spec['from']} that are neutral to {', '.join(cues)}",
                )

    def cards(self, datasets: Sequence[Dataset]) -> list[str]:
        own = [kept for _, kept, _ in self._derived if kept in datasets]
        return [card_of(kept, split) for kept in own for split in kept.splits]

    def jobs(self) -> Iterator[Job]:
        encoder = audit_encoder(self._study) if self._derived else None
        for source, kept, cues in self._derived:
            for split in kept.splits:
                # As in the audit, the cues learn from the first split that there is.
                inputs = {
                    "train": source.files()[:1],
                    "split": source.file(split),
                    "checkpoint": [encoder.file] if encoder and ENCODED in cues else [],
                }
                yield Job(
                    "keep_neutral",
                    {"dataset": kept.folder, "split": split},
                    inputs,
                    [kept.file(split), card_of(kept, split)],
                    {"cues": cues},
                    resources={"threads": self._study.threads},
                )


def _joined(*deviations: str) -> str:
    return "; ".join(filter(None, deviations))
