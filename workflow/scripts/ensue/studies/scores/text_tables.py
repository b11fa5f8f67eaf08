"""What is particular to tables of rated texts: their baseline, and scores that are read from a column."""

from dataclasses import replace

from ensue.errors import EnsueError
from ensue.models.scorers import KINDS
from ensue.records.jobs import Job, Settings
from ensue.records.specs import BaselineLine
from ensue.studies.catalogue import WORDS, Catalogue
from ensue.studies.models import Model
from ensue.studies.settings.types import TableSpec
from ensue.tasks import GRADED


def usual_metrics(entry: Settings) -> list[str]:
    """Those of a dataset's own table. The default leads, and the others depend on its `columns`."""
    columns, metrics = entry.get("columns") or {}, [GRADED.default_metric]
    if "source" in columns:
        metrics.append("spearman_by_source")
    if "system" in columns:
        metrics += ["spearman_by_system", "spearman_of_systems"]
    return [*metrics, "spearman_without_length"]


def with_baseline(name: str, spec: TableSpec, catalogue: Catalogue) -> TableSpec:
    """Give a table of rated texts a row for the number of words, or a column if its models stand in those."""
    if spec["task"] != GRADED.name:
        return spec
    if catalogue.models_by_task[GRADED.name][WORDS].settings["kind"] != WORDS or KINDS.own_files(WORDS):
        raise EnsueError(
            f"{name}: `{WORDS}` is the baseline of rated texts. Rename your own model or scorer."
        )
    has_model_columns = any("model" in choice for choice in spec["columns"].values())
    is_column = has_model_columns or any("test" in choice for choice in spec["rows"].values())
    lines = dict(spec["columns"] if is_column else spec["rows"])
    label = next((label for label, choice in lines.items() if choice.get("model") == WORDS), None)
    if label is None:
        label = f"{WORDS} (baseline)" if WORDS in lines else WORDS
        # The first line may fill the braces in the name of the test set.
        lines[label] = {**next(iter(lines.values())), "model": WORDS}
        lines[label].pop("baseline", None)
        lines[label].pop("except", None)
    baseline: BaselineLine = {"label": label, "is_column": is_column}
    if is_column:
        return {**spec, "columns": lines, "words": baseline}
    return {**spec, "rows": lines, "words": baseline}


def with_column(model: Model, test: str, catalogue: Catalogue) -> tuple[Model, tuple[Job, ...]]:
    """Give a model the listing of its `column`, if the test set has that. Return the listing's job too."""
    source = catalogue.texts.sources.get(test)
    if source is None or source.lacks(model.settings["column"]):
        return replace(model, access={"answers": None}), ()
    listing = catalogue.texts.by_name[test].categories_job("test", [model.settings["column"]])
    return replace(model, access={"answers": listing.outputs[0], "is_listing": True}), (listing,)
