"""The models of a direct call, as entries of a configuration."""

import os
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ensue.direct.caller_state import unchanged_state
from ensue.direct.names import unique_name
from ensue.errors import EnsueError
from ensue.models.families import KIND_OF_FAMILY, Family, check_kind, family_of
from ensue.models.scorer import Scorer
from ensue.models.scorers import KINDS
from ensue.records.jobs import Settings
from ensue.studies.catalogue import Catalogue
from ensue.studies.settings.schema import suggestion
from ensue.tasks import GRADED, RANKED, Task

# lm-evaluation-harness calls these `acc` and `acc_norm`.
HARNESS_MEASURES = ["plain", "acc_norm"]
IN_MEMORY = "_in_memory"
# A model that is named column:HEADER is the scores in that column of a table of rated texts.
COLUMN = "column:"
WRAPPING_LIBRARIES = ("torch", "peft", "deepspeed")


@dataclass
class Models:
    """`entries` go under `models`. `labels` says what a table or a message calls a model in memory."""

    entries: dict[str, dict[str, Any]] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)


def named_models(names: Sequence[str], settings: Settings, catalogue: Catalogue, task: Task) -> Models:
    """Each model gets those of the `settings` that its kind has."""
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise EnsueError(f"The model {repeated[0]} is named twice.")
    models, known = Models(), set[str]()
    for name in names:
        if name.startswith(COLUMN):
            if task != GRADED:
                raise EnsueError(f"{name}: only rated texts have their scores in a column.")
            header = name.removeprefix(COLUMN)
            label = unique_name(header, {*catalogue.models_by_task[task.name], *models.entries}, "column")
            models.entries[label] = {"kind": "predictions", "column": header}
            continue
        is_built_in = name in catalogue.models and not Path(name).is_dir()
        if is_built_in:
            label, entry = name, {}
            kind = catalogue.models[name].settings["kind"]
            if "checkpoint" in catalogue.models[name].settings:
                kind = settings.get("kind", kind)
                entry = {"kind": kind} if "kind" in settings else {}
        else:
            label = unique_name(_short_name(name, names), {*catalogue.models, *models.entries}, "model")
            entry = _entry(name, settings, catalogue, task)
            kind = entry["kind"]
            _refuse_another_model(name, entry, settings, is_alone=len(names) == 1)
        own = _settings_of(kind)
        models.entries[label] = entry | {key: settings[key] for key in settings if key in own}
        known |= {*own, *entry}
    _refuse_unknown(settings, known)
    return models


def model_in_memory(
    model: Any, tokenizer: Any, settings: Settings, catalogue: Catalogue, task: Task, stack: ExitStack
) -> Models:
    """`stack` holds a transformers model for as long as the call lasts."""
    if network := _network_in(model):
        return _lent_model(model, network, tokenizer, settings, catalogue, task, stack)
    if _network_in(getattr(model, "model", None)) and type(model).__module__.startswith("transformers."):
        raise EnsueError(f"Give the `model` of this {type(model).__name__}, and its `tokenizer`.")
    is_scorer = isinstance(model, Scorer) or (isinstance(model, type) and issubclass(model, Scorer))
    if not is_scorer and not callable(model):
        raise EnsueError(
            "Give the model as a name, a folder, a transformers model, a Scorer or a function, "
            f"not as {type(model).__name__}."
        )
    if tokenizer is not None:
        raise EnsueError("`tokenizer` goes only with a transformers model in memory.")
    name = getattr(model, "__name__", type(model).__name__)
    entry = {"kind": IN_MEMORY, "name": name, "given": model, "fitted": {}}
    if is_scorer:
        own_class: Any = model if isinstance(model, type) else type(model)
        entry["fit"] = settings.get("fit", own_class.fit is not Scorer.fit)
    else:
        entry["is_function"] = True
        _switch_to_evaluation(model, stack)
    _refuse_unknown(settings, {"fit"} if is_scorer else set())
    return Models({unique_name(name, catalogue.models, "model"): entry}, {IN_MEMORY: f"{name} in memory"})


def _entry(name: str, settings: Settings, catalogue: Catalogue, task: Task) -> dict[str, Any]:
    is_folder = Path(name).expanduser().is_dir()
    if name in KINDS and not is_folder and not _needs_checkpoint(name):
        return {"kind": name}
    if "endpoint" in settings:
        return {"kind": settings.get("kind", "prompt"), "model": name}
    revision = settings.get("revision")
    if isinstance(revision, list) and revision:
        revision = revision[0]
    try:
        family = _family(name, str(revision) if revision else None, catalogue.config["mirror"])
    except EnsueError as error:
        if is_folder or os.sep in name:
            raise
        raise EnsueError(
            f"{error} Nor is it a built-in model. {suggestion(name, catalogue.models)}"
        ) from error
    # Only one kind has adapters.
    kind = settings.get("kind", "finetune" if "lora" in settings else KIND_OF_FAMILY[family])
    own = _settings_of(kind)
    check_kind(name, family, kind)
    entry = {"kind": kind, "checkpoint": name}
    # A pair has no rival, and its threshold suits the workflow's usual measure better.
    # That measure is per token, so it also keeps a text's score from following its sentences' length.
    if "measure" in own and task == RANKED:
        entry["measure"] = HARNESS_MEASURES
    return entry


def _refuse_another_model(name: str, entry: Settings, settings: Settings, is_alone: bool) -> None:
    """Its row would have one model's name and another's score. A list names each of its rows itself."""
    for key in entry.keys() & settings.keys() & {"checkpoint", "model"}:
        if settings[key] != name and not (is_alone and isinstance(settings[key], list)):
            raise EnsueError(f"The setting `{key}` would replace {name}. Name each model directly instead.")


def _family(name: str, revision: str | None, mirror: Path | None) -> Family:
    with unchanged_state("torch", "transformers"):
        import transformers

        # A configuration comes at once, and a bar for it would only stand in front of an error.
        transformers.logging.disable_progress_bar()
        return family_of(name, revision, mirror)


def _lent_model(
    model: Any,
    network: Any,
    tokenizer: Any,
    settings: Settings,
    catalogue: Catalogue,
    task: Task,
    stack: ExitStack,
) -> Models:
    from ensue.models.encoders.in_memory import lent
    from ensue.models.hardware import DTYPES, device

    if tokenizer is None:
        raise EnsueError("Give the model's `tokenizer` too.")
    if refused := sorted(settings.keys() & {"checkpoint", "revision", "endpoint", "precision", "lora"}):
        raise EnsueError(f"`{refused[0]}` does not apply to a model in memory, which is used as it is.")
    folder = str(stack.enter_context(lent(model, tokenizer)))
    origin = network.name_or_path or type(network).__name__
    label = f"{origin} in memory"
    try:
        entry = _entry(folder, settings, catalogue, task)
    except EnsueError as error:
        raise EnsueError(str(error).replace(folder, label)) from error
    if entry["kind"] not in (*KIND_OF_FAMILY.values(), "prompt"):
        raise EnsueError(f"The kind `{entry['kind']}` needs a saved model. Give the model's folder.")
    _refuse_unknown(settings, {"kind", *_settings_of(entry["kind"])})
    entry["precision"] = next((name for name in DTYPES if DTYPES[name] == network.dtype), "fp32")
    if entry["precision"] == "fp16" and device().type == "cpu":
        raise EnsueError("A model in float16 needs a GPU. On a CPU, convert it with `.float()` first.")
    name = unique_name(Path(origin).name, catalogue.models, "model")
    return Models({name: {**entry, **settings}}, {folder: label})


def _network_in(model: Any) -> Any:
    """The transformers model itself, within any wrapper that leaves its results as they are."""
    # A caller who has such a model has imported this module, which takes seconds.
    modeling = sys.modules.get("transformers.modeling_utils")
    if modeling is None or not isinstance(model, sys.modules["torch"].nn.Module):
        return None
    if isinstance(model, modeling.PreTrainedModel):
        return model
    # A module of the caller's own has its own `forward`, and counts as a function.
    if type(model).__module__.partition(".")[0] not in WRAPPING_LIBRARIES:
        return None
    return next(filter(None, map(_network_in, model.children())), None)


def _switch_to_evaluation(model: Any, stack: ExitStack) -> None:
    """A PyTorch module that serves as a function must not drop units out, or update its statistics."""
    if "torch" in sys.modules and isinstance(model, sys.modules["torch"].nn.Module):
        for module in model.modules():
            stack.callback(setattr, module, "training", module.training)
            module.training = False


def _short_name(name: str, names: Sequence[str]) -> str:
    """The last part of a name, or all of it where another model ends alike, as checkpoints of two runs do."""
    last = Path(name).name
    if sum(Path(other).name == last for other in names) > 1:
        return name
    return last


def _settings_of(kind: Any) -> set[str]:
    if not isinstance(kind, str) or kind not in KINDS:
        raise EnsueError(f"kind: no kind of model is called '{kind}'. {suggestion(str(kind), KINDS)}")
    return set(KINDS[kind].get("settings", {}))


def _needs_checkpoint(kind: str) -> bool:
    settings = KINDS[kind].get("settings", {})
    return "checkpoint" in settings and "default" not in settings["checkpoint"]


def _refuse_unknown(settings: Settings, known: set[str]) -> None:
    for key in settings:
        if key not in known:
            advice = f" {suggestion(key, known)}" if known else ""
            raise EnsueError(f"No model here has the setting '{key}'.{advice}")
