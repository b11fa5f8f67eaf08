"""How a sentence embedder turns a text into a vector, as its sentence-transformers files state it."""

from pathlib import Path
from typing import Any, NamedTuple

from ensue.errors import EnsueError
from ensue.sources.model_folders import MODULES, read_configuration

# Older files have a switch for each mode. Several modes are joined in this order.
POOLING_SWITCHES = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}
CANDIDATE_PROMPTS = ("document", "passage", "corpus")


class Layer(NamedTuple):
    """A step after the pooling: `Dense`, with its files in `folder`, or `Normalize`."""

    name: str
    folder: Path


class Recipe(NamedTuple):
    pooling: list[str]
    pools_prompt: bool
    layers: list[Layer]
    context_prompt: str
    candidate_prompt: str
    max_tokens: int | None
    lowercase: bool


def is_embedder(folder: Path) -> bool:
    return (folder / MODULES).is_file()


def read_recipe(folder: Path, name: str) -> Recipe:
    """Refuse an embedder with a step that Ensue would otherwise leave out. `name` is for messages."""
    if not is_embedder(folder):
        raise EnsueError(f"{name} is no sentence embedder: it has no {MODULES} that states its pooling.")
    modules = read_configuration(folder / MODULES, list)
    steps = [Layer(_class_name(module), folder / module.get("path", "")) for module in modules]
    names = [step.name for step in steps]
    is_usual = names[:2] == ["Transformer", "Pooling"] and set(names[2:]) <= {"Dense", "Normalize"}
    if not is_usual or steps[0].folder != folder:
        raise EnsueError(
            f"{name} has the steps {', '.join(names)}. Ensue runs a Transformer at the top of the model's "
            "folder, then Pooling, and then only Dense and Normalize."
        )
    for step in steps[1:]:
        if step.name != "Normalize" and not (step.folder / "config.json").is_file():
            raise EnsueError(f"{name} lacks {step.folder.name}/config.json. Copy the model with its folders.")
    pooling = read_configuration(steps[1].folder / "config.json")
    transformer = read_configuration(folder / "sentence_bert_config.json")
    context_prompt, candidate_prompt = _prompts(folder)
    return Recipe(
        pooling=_pooling_modes(pooling, name),
        pools_prompt=pooling.get("include_prompt", True),
        layers=steps[2:],
        context_prompt=context_prompt,
        candidate_prompt=candidate_prompt,
        max_tokens=transformer.get("max_seq_length"),
        lowercase=transformer.get("do_lower_case", False),
    )


def _class_name(module: dict[str, Any]) -> str:
    """A class from another package keeps its full name, whatever it is called there."""
    path = str(module.get("type"))
    return path.rpartition(".")[2] if path.startswith("sentence_transformers.") else path


def _pooling_modes(pooling: dict[str, Any], name: str) -> list[str]:
    switched_on = [mode for switch, mode in POOLING_SWITCHES.items() if pooling.get(switch)]
    stated = pooling.get("pooling_mode") or switched_on or "mean"
    modes = [stated] if isinstance(stated, str) else list(stated)
    for mode in modes:
        if mode not in POOLING_SWITCHES.values():
            raise EnsueError(f"{name} pools by '{mode}', which Ensue does not know.")
    return modes


def _prompts(folder: Path) -> tuple[str, str]:
    """The context is the query and a candidate the document, unless one prompt is the default for all."""
    settings = read_configuration(folder / "config_sentence_transformers.json")
    prompts = settings.get("prompts") or {}
    if default := prompts.get(settings.get("default_prompt_name")):
        return default, default
    for_candidate = next((prompts[name] for name in CANDIDATE_PROMPTS if prompts.get(name)), "")
    return prompts.get("query") or "", for_candidate
