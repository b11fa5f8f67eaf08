"""A model's settings under a preset, its name on disk, and how it compares with the paper's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ensue.errors import EnsueError
from ensue.models.scorers import KINDS, Kind
from ensue.records.digests import digest
from ensue.records.jobs import Job, Settings
from ensue.studies.settings.configuration import Bundle
from ensue.studies.settings.schema import Schema, check_known, conform, defaults_of, suggestion

# The number format, a safety check and a pin of the same model leave the method as it is.
NEUTRAL = ("precision", "check_tokenizer", "revision")


@dataclass(frozen=True)
class Checkpoint:
    """A pretrained model: a Hugging Face name or a folder."""

    name: str
    revision: str | None = None

    @property
    def record(self) -> str:
        return f"{slug(self.name)}-{digest([self.name, self.revision])}"

    @property
    def file(self) -> str:
        return f"resources/models/{self.record}.json"

    def pin(self, manifest: Settings) -> Settings:
        """Return the revision and checksums that the weights must have. A folder's may be any."""
        if Path(self.name).expanduser().is_dir():
            return {}
        return {"revision": self.revision} if self.revision else dict(manifest["models"].get(self.name, {}))

    def job(self, manifest: Settings) -> Job:
        settings = {"name": self.name, "pin": self.pin(manifest)}
        return Job("fetch_model", {"record": self.record}, {}, [self.file], settings)


@dataclass(frozen=True)
class Model:
    """`schema` describes its kind's settings, and holds its traits as `x-kind`."""

    name: str
    settings: Settings
    seeds: tuple[int, ...]
    schema: Schema

    @property
    def kind(self) -> Kind:
        traits: Kind = self.schema["x-kind"]
        return traits

    def reads_training_data(self, for_pairs: bool) -> bool:
        return bool(self.kind.get("trains") or (for_pairs and self.kind.get("calibrates")))

    @cached_property
    def defaults(self) -> Settings:
        return defaults_of(self.schema)

    @property
    def module(self) -> str:
        return f"{KINDS.package}.{self.settings['kind']}"

    @cached_property
    def changes(self) -> Settings:
        """Its name leaves defaults out, so that a setting added by a later release renames no run."""
        known = self.schema["properties"]
        return {key: value for key, value in self.settings.items() if value != known[key].get("default")}

    @cached_property
    def folder(self) -> str:
        return "-".join([self.name, *filter(None, [self.settings.get("kind")]), digest(self.changes)])

    @property
    def encoding(self) -> dict[str, Any]:
        """The settings that its features depend on."""
        return {key: self.settings[key] for key in self.kind.get("encoding", [])}

    @cached_property
    def encoder_folder(self) -> str:
        changes = {key: value for key, value in self.changes.items() if key in self.encoding}
        return f"{slug(self.settings['checkpoint'])}-{self.settings['kind']}-{digest(changes)}"

    @property
    def checkpoint_record(self) -> str:
        return self.checkpoints[0].record

    @property
    def checkpoints(self) -> list[Checkpoint]:
        named = [(self.settings.get("checkpoint"), self.settings.get("revision"))]
        named.append((self.settings.get("next_sentence"), None))
        return [Checkpoint(name, revision) for name, revision in named if name]

    def describe(self, paper: "Model | None") -> str:
        """Name the method, and each setting that departs from the paper's, or else from the default."""
        usual = self.defaults
        if paper and paper.settings["kind"] == self.settings["kind"]:
            usual = {key: value for key, value in paper._all().items() if key in usual}
        changes = [f"{key}={value}" for key, value in self._all().items() if usual.get(key, value) != value]
        text = self.kind["setup"].format_map(self.settings)
        return f"{text} ({', '.join(changes)})" if changes else text

    def is_same(self, other: "Model | None") -> bool:
        return other is not None and self._all() == other._all()

    def _all(self) -> Settings:
        settings = {key: value for key, value in self.settings.items() if key not in NEUTRAL}
        return {**settings, "seeds": list(self.seeds)} if self.kind.get("random") else settings


class KindSchemas(Mapping[str, Schema]):
    """The schema of each kind's settings, with its traits as `x-kind`. A module is read when it is named."""

    def __init__(self, bundle: Bundle) -> None:
        self._shared = bundle.read("workflow/schemas/models.schema.yaml")

    def __getitem__(self, name: str) -> Schema:
        kind, key = KINDS[name], f"scorers/{name}.py: KIND"
        check_known(key, "trait", [*kind], Kind.__annotations__)
        if "setup" not in kind:
            raise EnsueError(f"{key} needs a `setup`: its method in words.")
        own = {"kind": {}, **kind.get("settings", {})}
        return {
            "x-kind": {"needs": [], **kind},
            "type": "object",
            "additionalProperties": False,
            "required": [each for each in own if each == "checkpoint"],
            "properties": {each: {**self._shared.get(each, {}), **entry} for each, entry in own.items()},
        }

    def __iter__(self) -> Iterator[str]:
        return iter(KINDS)

    def __len__(self) -> int:
        return len(KINDS)


def resolve_models(layers: Sequence[Mapping[str, Settings]], kinds: Mapping[str, Schema]) -> dict[str, Model]:
    models: dict[str, Model] = {}
    for name in dict.fromkeys(name for layer in layers for name in layer):
        own = [layer[name] for layer in layers if name in layer]
        if own[0].get("kind") is None:
            advice = f"{suggestion(name, models)} A new one needs a `checkpoint` or a `kind`."
            raise EnsueError(f"models.{name}: unknown model. {advice}")
        settings = layered(f"models.{name}", own, kinds)
        seeds = tuple(sorted(settings.pop("seeds", [0])))
        models[name] = Model(name, dict(sorted(settings.items())), seeds, kinds[settings["kind"]])
    return models


def layered(
    key: str, layers: Sequence[Settings], kinds: Mapping[str, Schema], refusal: str = "unknown kind '{}'"
) -> dict[str, Any]:
    """Each layer changes the one before. One that changes the kind keeps only what the model starts from."""
    merged: dict[str, Any] = {}
    for layer in layers:
        kind = layer.get("kind", merged.get("kind"))
        if not isinstance(kind, str) or kind not in kinds:
            raise EnsueError(f"{key}.kind: {refusal.format(kind)}. {suggestion(str(kind), kinds)}")
        if kind != merged.get("kind"):
            carried = {"checkpoint", "encoder"} & kinds[kind]["properties"].keys()
            merged = {name: value for name, value in merged.items() if name in carried}
        merged |= layer
    try:
        return dict(conform(merged, kinds[merged["kind"]], key))
    except EnsueError as error:
        name = key.partition(".")[2]
        raise EnsueError(f"{error}\n  Under this preset, {name} is of the kind {merged['kind']}.") from error


def slug(checkpoint: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]+", "-", Path(checkpoint).name)
