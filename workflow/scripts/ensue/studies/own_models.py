"""A user's models. One that names just a checkpoint is used as the preset uses its own encoders."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ensue.errors import EnsueError
from ensue.records.credentials import without_keys
from ensue.records.jobs import Settings
from ensue.sources.embedder_files import is_embedder
from ensue.studies.models import PAPERS_CUTS, Model, resolve_models
from ensue.studies.settings.schema import Schema
from ensue.studies.settings.types import Config

STORY_MODEL, PAIR_MODEL = "mbert", "xlmr"
EMBEDDERS = "sentence-transformers/"
# These belong to the preset's checkpoint, not to its method.
_NOT_INHERITED = ("checkpoint", "revision", "next_sentence", "language_model")


def users_models(
    config: Config, presets: Sequence[Mapping[str, Settings]], kinds: Mapping[str, Schema]
) -> tuple[dict[str, Model], dict[str, Model]]:
    """Return every model by name: as it is used on stories, and as it is used on coherence pairs."""
    given = {
        name: {"checkpoint": entry} if isinstance(entry, str) else entry
        for name, entry in config["models"].items()
    }
    _refuse_keys(given)
    _check_servers(given)
    # Only one kind has adapters.
    given = {
        name: {"kind": "finetune", **entry} if "lora" in entry else entry for name, entry in given.items()
    }
    usual = resolve_models(presets, kinds)
    bare = [
        name
        for name, entry in given.items()
        if name not in usual and "checkpoint" in entry and "kind" not in entry
    ]

    def like(example: Model, other: Model, given: Mapping[str, Settings]) -> dict[str, Model]:
        method = {key: value for key, value in example.settings.items() if key not in _NOT_INHERITED}
        method |= {"seeds": list(example.seeds)} if example.kind.get("random") else {}
        others_only = other.schema["properties"].keys() - example.schema["properties"].keys()
        entries = {
            name: method | {key: value for key, value in given[name].items() if key not in others_only}
            for name in bare
        }
        models = resolve_models([*presets, {**given, **entries}], kinds)
        for name in bare:
            models[name] = replace(models[name], without_training=_as_embedder(name, given[name], kinds))
        if config["preset"] == "paper":
            return models
        return {name: _uncut(model, given.get(name, {})) for name, model in models.items()}

    for_stories = like(usual[STORY_MODEL], usual[PAIR_MODEL], given)
    for_pairs = {name: _on_pairs(entry, name in bare) for name, entry in given.items()}
    if not bare and for_pairs == given:
        return for_stories, for_stories
    return for_stories, like(usual[PAIR_MODEL], usual[STORY_MODEL], for_pairs)


def _as_embedder(name: str, entry: Settings, kinds: Mapping[str, Schema]) -> Model | None:
    """Planning reads no model on the Hub, so it knows an embedder only by its folder or its publisher."""
    checkpoints = entry["checkpoint"] if isinstance(entry["checkpoint"], list) else [entry["checkpoint"]]
    if not all(each.startswith(EMBEDDERS) or is_embedder(Path(each).expanduser()) for each in checkpoints):
        return None
    own = {key: value for key, value in entry.items() if key in kinds["embedding"]["properties"]}
    # 8 bits are for the features of a head that is trained.
    if own.get("precision") == "int8":
        del own["precision"]
    return resolve_models([{name: {**own, "kind": "embedding"}}], kinds)[name]


def _uncut(model: Model, stated: Settings) -> Model:
    """Only the `paper` preset cuts a candidate that fits the model, unless the user states a limit."""
    cut = PAPERS_CUTS.get(model.settings["kind"])
    if cut is None or cut in stated:
        return model
    return replace(model, settings={**model.settings, cut: None})


def _check_servers(given: Mapping[str, Settings]) -> None:
    """Refuse two servers with the same model name and `model_version`.

    Replies are stored under those two and not under the address, so the servers would share their replies.
    """
    seen: dict[str, str] = {}
    for name, entry in given.items():
        if "endpoint" in entry and "model" in entry:
            first = seen.setdefault(f"{entry['model']} {entry.get('model_version')}", name)
            if given[first]["endpoint"] != entry["endpoint"]:
                raise EnsueError(
                    f"models.{name}: {first} has the same `model` on another server, and they would share "
                    "their replies. Give each its own `model_version`, or give both one `endpoint`."
                )


def _refuse_keys(given: Mapping[str, Settings]) -> None:
    """`parameters` go into a run's name, its records and the bundle. No message here may show a value."""
    for name, entry in given.items():
        parameters = entry.get("parameters") or {}
        if not isinstance(parameters, Mapping):
            raise EnsueError(f"models.{name}.parameters: give names with values, such as {{top_p: 1}}.")
        for field, value in parameters.items():
            if without_keys({field: value}) != {field: value}:
                raise EnsueError(
                    f"models.{name}.parameters.{field} holds a key or a password, which would be stored with "
                    "the results. Take it out, put it in an environment variable, and name that with "
                    "`key_variable`. Stored replies stay in use if you keep results/ until the next run."
                )


def _on_pairs(entry: Settings, is_bare: bool) -> Settings:
    """A pair has no rival to be ranked against, and the presets' pair models have no 8-bit form."""
    for_stories = {"objective"} | ({"precision"} if is_bare and entry.get("precision") == "int8" else set())
    return {key: value for key, value in entry.items() if key not in for_stories}
