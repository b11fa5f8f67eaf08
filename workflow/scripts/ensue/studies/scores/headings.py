"""What a table's rows and columns stand for. A preset keeps a name such as `mbert` for any model it uses."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath

from ensue.records.specs import Headings
from ensue.studies.catalogue import Catalogue
from ensue.studies.data.datasets import Dataset
from ensue.studies.models import Model
from ensue.studies.settings.types import Choice, TableSpec

_METHODS = {"frozen": "frozen", "cues": "cues from", "finetune": "fine-tuned", "prompt": "prompted"}
COLUMN_NOTE = "Each column is"


def column_note(spec: TableSpec, tests: Mapping[str, Dataset]) -> str:
    """`tests` has a test set of each column. Nothing is said of columns that share one."""
    if len(tests) < 2 or len({test.origin for test in tests.values()}) < len(tests):
        return ""
    are_languages = all(column.lower() == test.language for column, test in tests.items())
    note = f"{COLUMN_NOTE} {'the language of the test set' if are_languages else 'a test set'}"
    if spec["corner"] == "train":
        return f"{note}, and each row says what the model was trained on."
    return f"{note}."


def headings_of(spec: TableSpec, measured: Sequence[Model], catalogue: Catalogue) -> Headings:
    """`measured` are the models behind the table's cells, without the baselines."""
    models = catalogue.models_by_task[spec["task"]]
    lines = [*spec["rows"].items(), *spec["columns"].items()]
    labelled = {label: choice["model"] for label, choice in lines if _is_named_after_model(label, choice)}
    names = _stand_in_names([models[name] for name in labelled.values()], catalogue)
    if labelled:
        return {
            label: names[name] + label.removeprefix(name) for label, name in labelled.items() if name in names
        }
    # No row or column names the model, so the title does.
    if len({model.name for model in measured}) == 1 and (names := _stand_in_names(measured[:1], catalogue)):
        return {spec["title"]: f"{spec['title']}: {names[measured[0].name]}"}
    return {}


def _is_named_after_model(label: str, choice: Choice) -> bool:
    return "model" in choice and label.partition(" ")[0] == choice["model"]


def _stand_in_names(models: Sequence[Model], catalogue: Catalogue) -> dict[str, str]:
    """One model may stand in for two. Each then says for which."""
    names = {
        model.name: _what_runs(model, catalogue.short_names)
        for model in models
        if _is_stand_in(model, catalogue.paper_models.get(model.name))
    }
    printed = list(names.values())
    return {
        name: text if printed.count(text) == 1 else f"{text} (for {name})" for name, text in names.items()
    }


def _is_stand_in(model: Model, paper: Model | None) -> bool:
    if paper is None:
        return False
    return any(model.settings.get(key) != paper.settings.get(key) for key in ("kind", "checkpoint"))


def _what_runs(model: Model, short_names: Mapping[str, str]) -> str:
    kind = model.settings["kind"]
    names = [short_names.get(each.name, PurePath(each.name).name) for each in model.checkpoints]
    if not names:
        return str(model.settings.get("model", kind))
    if not model.settings.get("pretrained", True):
        names[0] = f"untrained {names[0]}"
    return f"{_METHODS.get(kind, f'{kind} of')} {' + '.join(names)}"
