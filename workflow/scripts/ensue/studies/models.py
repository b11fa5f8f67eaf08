"""A model's settings under a preset, its name on disk, and how it compares with the paper's."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ensue.errors import EnsueError
from ensue.models.scorers import KINDS
from ensue.records.digests import digest
from ensue.studies.schema import conform, defaults_of, suggestion


@dataclass(frozen=True)
class Checkpoint:
    """A pretrained model: a Hugging Face name or a folder."""

    name: str
    revision: str | None = None

    @property
    def record(self) -> str:
        return f"{_slug(self.name)}-{digest([self.name, self.revision])}"

    @property
    def file(self) -> str:
        return f"resources/models/{self.record}.json"

    def pin(self, manifest: Mapping[str, Any]) -> dict[str, Any]:
        """Return the revision and checksums that the weights must have. A folder's may be any."""
        if Path(self.name).expanduser().is_dir():
            return {}
        return {"revision": self.revision} if self.revision else dict(manifest["models"].get(self.name, {}))


@dataclass(frozen=True)
class Model:
    """`schema` describes its kind's settings, and holds its traits as `x-kind`."""

    name: str
    settings: Mapping[str, Any]
    seeds: tuple[int, ...]
    schema: Mapping[str, Any]

    @property
    def kind(self) -> Mapping[str, Any]:
        traits: Mapping[str, Any] = self.schema["x-kind"]
        return traits

    def reads_training_data(self, for_pairs: bool) -> bool:
        return bool(self.kind.get("trains") or (for_pairs and self.kind.get("calibrates")))

    @property
    def defaults(self) -> dict[str, Any]:
        return defaults_of(self.schema)

    @property
    def module(self) -> str:
        return f"{KINDS.package}.{self.settings['kind']}"

    @property
    def folder(self) -> str:
        return f"{self.name}-{self.settings['kind']}-{self._digest(self.settings)}"

    @property
    def encoding(self) -> dict[str, Any]:
        """The settings that its features depend on."""
        return {key: self.settings[key] for key in self.kind.get("encoding", [])}

    @property
    def encoder_folder(self) -> str:
        return f"{_slug(self.settings['checkpoint'])}-{self.settings['kind']}-{self._digest(self.encoding)}"

    @property
    def checkpoint_record(self) -> str:
        return self.checkpoints[0].record

    @property
    def checkpoints(self) -> list[Checkpoint]:
        named = [(self.settings.get("checkpoint"), self.settings.get("revision"))]
        named.append((self.settings.get("next_sentence"), None))
        return [Checkpoint(name, revision) for name, revision in named if name]

    def _digest(self, settings: Mapping[str, Any]) -> str:
        # Defaults are left out, so that a setting added by a later release renames no run.
        known = self.schema["properties"]
        return digest({key: value for key, value in settings.items() if value != known[key].get("default")})

    def describe(self, paper: "Model | None") -> str:
        """Name the method, and each setting that departs from the paper's, or else from the default."""
        usual = self.defaults
        if paper and paper.settings["kind"] == self.settings["kind"]:
            usual = {key: value for key, value in paper._all().items() if key in usual}
        changes = [f"{key}={value}" for key, value in self._all().items() if usual.get(key, value) != value]
        text: str = self.kind["setup"].format_map(self.settings)
        return f"{text} ({', '.join(changes)})" if changes else text

    def is_same(self, other: "Model | None") -> bool:
        return other is not None and self._all() == other._all()

    def _all(self) -> dict[str, Any]:
        # The number format, a safety check and a pin of the same model leave the method as it is.
        neutral = ("precision", "check_tokenizer", "revision")
        settings = {key: value for key, value in self.settings.items() if key not in neutral}
        return {**settings, "seeds": list(self.seeds)} if self.kind.get("random") else settings


def kind_schemas(shared: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _schema(kind, shared) for name, kind in KINDS.items()}


def _schema(kind: Any, shared: Mapping[str, Any]) -> dict[str, Any]:
    own = {"kind": {}, **kind.get("settings", {})}
    return {
        "x-kind": {"needs": [], **kind},
        "type": "object",
        "additionalProperties": False,
        "required": [name for name in own if name == "checkpoint"],
        "properties": {name: {**shared.get(name, {}), **entry} for name, entry in own.items()},
    }


def resolve_models(layers: list[Mapping[str, Any]], kinds: Mapping[str, Any]) -> dict[str, Model]:
    """Each layer changes the one before. One that changes a model's kind keeps only its checkpoint."""
    merged: dict[str, dict[str, Any]] = {}
    for layer in layers:
        for name, changes in layer.items():
            before = merged.get(name, {})
            kind = changes.get("kind", before.get("kind"))
            if kind is None:
                advice = f"{suggestion(name, merged)} A new one needs a `checkpoint` or a `kind`."
                raise EnsueError(f"models.{name}: unknown model. {advice}")
            if not isinstance(kind, str) or kind not in kinds:
                raise EnsueError(f"models.{name}.kind: unknown kind '{kind}'. {suggestion(str(kind), kinds)}")
            if kind != before.get("kind"):
                carried = {"checkpoint"} & set(kinds[kind]["properties"])
                before = {key: value for key, value in before.items() if key in carried}
            merged[name] = {**before, **changes}
    models = {}
    for name, given in merged.items():
        schema = kinds[given["kind"]]
        try:
            settings = conform(given, schema, f"models.{name}")
        except EnsueError as error:
            raise EnsueError(
                f"{error}\n  Under this preset, {name} is of the kind {given['kind']}."
            ) from error
        seeds = tuple(sorted(settings.pop("seeds", [0])))
        models[name] = Model(name, dict(sorted(settings.items())), seeds, schema)
    return models


def _slug(checkpoint: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]+", "-", Path(checkpoint).name)
