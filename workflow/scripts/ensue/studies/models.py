"""A model's settings under a preset, its name on disk, and how it compares with the paper's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import Any, cast

from ensue.errors import EnsueError
from ensue.models.language.questions import MINIMAL_PAIR_TEMPLATE
from ensue.models.scorers import KINDS, Kind
from ensue.records.credentials import without_keys
from ensue.records.digests import digest
from ensue.records.jobs import Job, Settings
from ensue.studies.settings.configuration import Bundle
from ensue.studies.settings.schema import Schema, check_known, conform, defaults_of, suggestion
from ensue.tasks import BINARY, GRADED, RANKED, Task

# These settings do not change the method: the number format, a safety check and a pinned revision.
NEUTRAL = ("precision", "check_tokenizer", "revision")
# A list under one of these is a sweep.
SWEPT = ("train_items", "learning_rate", "shots")
# A list under one of these gives a table a row for each value.
LISTED = ("checkpoint", "revision", "measure")
# By kind, the setting with which the papers cut a candidate. Removing that limit does not change the method.
PAPERS_CUTS = {"finetune": "candidate_tokens", "bilstm": "sentence_tokens"}
FREE_TEXT = ("templates", "system", "parameters")


@dataclass(frozen=True)
class Checkpoint:
    """A pretrained model: a Hugging Face name or a folder."""

    name: str
    revision: str | None = None
    is_embedder: bool = False

    @cached_property
    def record(self) -> str:
        record = f"{slug(self.name)}-{digest([self.name, self.revision])}"
        # A stored record of the same model, as a bare encoder, may lack the files that state its pooling.
        return f"{record}-embedder" if self.is_embedder else record

    @property
    def file(self) -> str:
        return f"resources/models/{self.record}.json"

    @cached_property
    def _is_folder(self) -> bool:
        return Path(self.name).expanduser().is_dir()

    def pin(self, manifest: Settings) -> Settings:
        """Return the revision and checksums that the weights must have. A folder's may be any."""
        if self._is_folder:
            return {}
        return {"revision": self.revision} if self.revision else dict(manifest["models"].get(self.name, {}))

    def with_revision(self, manifest: Settings) -> str:
        revision = self.pin(manifest).get("revision")
        return f"{self.name}@{revision}" if revision else self.name

    def job(self, manifest: Settings) -> Job:
        settings = {"name": self.name, "pin": self.pin(manifest)}
        return Job("fetch_model", {"record": self.record}, {}, [self.file], settings)


@dataclass(frozen=True)
class Model:
    """`schema` describes its kind's settings, and holds its traits as `x-kind`.

    `access` has the settings that only say how it is reached. `states_precision` tells a `precision` that
    the user wrote from the same one by default. Of the `listed` values, `settings` has one for each key.
    Where there is no training set, the model `without_training` stands in for it.
    """

    name: str
    settings: Settings
    seeds: tuple[int, ...]
    schema: Schema
    access: Settings = field(default_factory=dict)
    states_precision: bool = False
    listed: Mapping[str, Sequence[str]] = field(default_factory=dict)
    without_training: "Model | None" = None

    @cached_property
    def kind(self) -> Kind:
        """Its kind's traits under its own settings, which add to a list and replace anything else."""
        traits = dict(self.schema["x-kind"])
        for condition, changes in traits.get("when", {}).items():
            key, _, value = condition.partition("=")
            if self.settings.get(key) == value if value else any(_as_list(self.settings.get(key))):
                for name, change in changes.items():
                    traits[name] = [*traits.get(name, []), *change] if isinstance(change, list) else change
        return cast(Kind, traits)

    @cached_property
    def sweep(self) -> dict[str, "Model"]:
        """A model for each combination of the values that are listed, by its label. Empty if none is."""
        lists = {key: self.settings[key] for key in SWEPT if isinstance(self.settings.get(key), list)}
        combinations = (dict(zip(lists, values, strict=True)) for values in product(*lists.values()))
        return {_worded(each): self._with(each) for each in combinations if each}

    @cached_property
    def rows(self) -> dict[str, "Model"]:
        """A model for each combination of the `listed` values, by its label. With none, it is its own row."""
        rows = {}
        for values in product(*self.listed.values()):
            row = self._with(dict(zip(self.listed, values, strict=True)))
            labels = ", ".join(map(row.listed_label, self.listed))
            rows[f"{self.name} ({labels})" if labels else self.name] = row
        return rows

    def listed_label(self, key: str) -> str:
        """Its own value of a listed setting. A checkpoint loses its folders if that leaves it distinct."""
        value, values = str(self.settings[key]), self.listed[key]
        if key == "checkpoint" and len({Path(each).name for each in values}) == len(values):
            return Path(value).name
        return value

    def repeats(self, task: Task) -> list[tuple["Model", int]]:
        """The models and seeds that one cell is the mean of. A template is for one task."""
        seeds = self.seeds if self.kind.get("random") else self.seeds[:1]
        if not (given := self.settings.get("templates")):
            return [(self, seed) for seed in seeds]
        fitting = [each for each in _as_list(given) if _task_of(each) == task]
        return [(self._with({"templates": each}), seed) for each in fitting for seed in seeds]

    def for_minimal_pairs(self) -> "Model":
        """The usual prompt asks what comes next, which makes no sense for items that never had a context."""
        if self.settings.get("kind") != "prompt" or self.settings["templates"]:
            return self
        return self._with({"templates": MINIMAL_PAIR_TEMPLATE})

    def _with(self, changes: Settings) -> "Model":
        return replace(self, settings={**self.settings, **changes})

    @property
    def replies(self) -> str:
        """The folder of its replies. It is outside `results/`, so that deleting that loses no paid reply."""
        name = self.settings.get("model") or self.settings["checkpoint"]
        version = self.settings.get("model_version")
        return f"resources/replies/{slug(name)}-{digest([name, version] if version else name)}"

    @property
    def server(self) -> dict[str, Any]:
        """The server's address, which predictions record so that they go stale when it changes.

        It is empty if `same_model` says that the address does not matter.
        """
        if "endpoint" not in self.access or self.access.get("same_model"):
            return {}
        return {"endpoint": self.access["endpoint"].rstrip("/")}

    def reads_training_data(self, task: Task) -> bool:
        return bool(self.kind.get("trains") or (task.has_threshold and self.kind.get("calibrates")))

    @cached_property
    def own_code(self) -> list[str]:
        """The study's own module, if its kind has one."""
        return KINDS.own_files(self.settings["kind"])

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

    @cached_property
    def encoding(self) -> dict[str, Any]:
        """The settings that its features depend on."""
        model = self._encoded_as
        return {key: model.settings[key] for key in model.kind.get("encoding", []) if key in model.settings}

    @cached_property
    def _encoded_as(self) -> "Model":
        """The features for `against_alone` serve every measure, so that a list of them needs only those."""
        if "against_alone" in self.listed.get("measure", []):
            return self._with({"measure": "against_alone"})
        return self

    @cached_property
    def encoder_folder(self) -> str:
        changes = {key: value for key, value in self._encoded_as.changes.items() if key in self.encoding}
        return f"{slug(self.settings['checkpoint'])}-{self.settings['kind']}-{digest(changes)}"

    @property
    def checkpoint_record(self) -> str:
        return self.checkpoints[0].record

    @cached_property
    def checkpoints(self) -> list[Checkpoint]:
        named = [(self.settings.get("checkpoint"), self.settings.get("revision"))]
        named += [(self.settings.get(key), None) for key in ("next_sentence", "language_model")]
        is_embedder = self.settings.get("kind") == "embedding"
        return [Checkpoint(name, revision, is_embedder) for name, revision in named if name]

    def real_name(self, manifest: Settings) -> str:
        """Its pretrained models with their revisions, or its name on a server, or else its kind."""
        if self.checkpoints:
            return " + ".join(each.with_revision(manifest) for each in self.checkpoints)
        if self.kind.get("network") and "model" in self.settings:
            return "@".join(filter(None, [self.settings["model"], self.settings.get("model_version")]))
        return str(self.settings["kind"])

    def describe(self, paper: "Model | None", splits: str = "train and dev") -> str:
        """Name the method, and each setting that departs from the paper's, or else from the default."""
        usual = self.defaults
        if paper and paper.settings["kind"] == self.settings["kind"]:
            usual = {key: value for key, value in paper._all().items() if key in usual}
        usual = {"lora": None, "candidate_last": False, "pool_context": False, "means_only": False, **usual}
        own = self._all(usual)
        changes = {key: value for key, value in own.items() if usual.get(key, value) != value}
        changes = {key: value for key, value in changes.items() if f"{{{key}}}" not in self.kind["setup"]}
        # A user's scorer may take a key as a setting, and tables are made to be shared.
        changes = without_keys(changes)
        text = self.kind["setup"].format_map({"splits": splits, **self.settings})
        return f"{text} ({_worded(changes)})" if changes else text

    def is_same(self, other: "Model | None") -> bool:
        return other is not None and self._all(other.settings) == other._all()

    def _all(self, usual: Settings | None = None) -> Settings:
        """The settings that make its method. A cut that was lifted counts as the `usual` one."""
        settings = {key: value for key, value in self.settings.items() if key not in NEUTRAL}
        cut = PAPERS_CUTS.get(settings.get("kind", ""))
        if usual and cut in settings and settings[cut] is None:
            settings[cut] = usual.get(cut)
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
            "allOf": kind.get("rules", [{"required": [each for each in own if each == "checkpoint"]}]),
            "properties": {each: self._setting(each, entry) for each, entry in own.items()},
        }

    def _setting(self, name: str, changes: Schema) -> Schema:
        one = {**self._shared.get(name, {}), **changes}
        if name not in SWEPT or "type" not in one:
            return one
        return {
            **one,
            "type": [*_as_list(one["type"]), "array"],
            "items": one,
            "minItems": 1,
            "uniqueItems": True,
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
        listed = _listed(f"models.{name}", own, kinds)
        first = {key: values[0] for key, values in listed.items()}
        settings = layered(f"models.{name}", [*own, first], kinds)
        seeds = tuple(sorted(settings.pop("seeds", [0])))
        schema = kinds[settings["kind"]]
        access = {key: settings.pop(key) for key in schema["x-kind"].get("access", []) if key in settings}
        states_precision = any("precision" in layer for layer in own)
        settings = dict(sorted(settings.items()))
        models[name] = Model(name, settings, seeds, schema, access, states_precision, listed)
    return models


def _listed(key: str, layers: Sequence[Settings], kinds: Mapping[str, Schema]) -> dict[str, list[str]]:
    """The lists that give a row for each value. Each value is checked as if it stood alone."""
    listed = {name: layers[-1][name] for name in LISTED if isinstance(layers[-1].get(name), list)}
    for name, values in listed.items():
        if not values or not all(isinstance(each, str) for each in values) or len(set(values)) < len(values):
            raise EnsueError(f"{key}.{name}: list one or more names, each once. Put a number in quotes.")
    for values in product(*listed.values()):
        if values:
            settings = layered(key, [*layers, dict(zip(listed, values, strict=True))], kinds)
            _check_revisions(key, settings, listed)
    return listed


def _check_revisions(key: str, settings: Settings, listed: Settings) -> None:
    """Refuse a list of revisions for a folder, since every row would then show the same model."""
    checkpoint = settings.get("checkpoint")
    if "revision" in listed and (checkpoint is None or Path(checkpoint).expanduser().is_dir()):
        raise EnsueError(
            f"{key}.revision: only a model on the Hub has revisions. List folders under `checkpoint`."
        )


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


def _task_of(template: str) -> Task:
    if "{text}" in template:
        return GRADED
    return BINARY if "{candidate}" in template else RANKED


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _worded(settings: Settings) -> str:
    words = []
    for key, value in settings.items():
        if value == MINIMAL_PAIR_TEMPLATE:
            words.append("asked which sentence is the most acceptable")
        else:
            words.append(f"own {key}" if key in FREE_TEXT else f"{key}={value}")
    return ", ".join(words)


@cache
def slug(checkpoint: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]+", "-", Path(checkpoint).name)
