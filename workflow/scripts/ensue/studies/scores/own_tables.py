"""The tables of a user's own stories, corpora and texts, and those that are laid out under `tables`."""

from collections.abc import Iterator, Mapping, Sequence

from ensue.corpora.languages import primary_language
from ensue.errors import EnsueError
from ensue.records.contamination import CONTAMINATION
from ensue.records.jobs import Settings
from ensue.studies.catalogue import Catalogue
from ensue.studies.data.corpora import AS_GIVEN, SHARED_CONFIGURATION
from ensue.studies.own_models import PAIR_MODEL, STORY_MODEL
from ensue.studies.scores.table_metrics import checked_metrics
from ensue.studies.scores.text_tables import usual_metrics
from ensue.studies.settings.schema import check_known
from ensue.studies.settings.types import Choice, TableSpec
from ensue.tasks import BINARY, GRADED, RANKED, Task

PAIR_METRICS = ["precision", "recall", "f1"]
USUAL_CONTEXT = 4
TEXT_MODEL = "coherence"
_HOLDS = {RANKED: "stories", BINARY: "coherence pairs", GRADED: "rated texts"}


def own_tables(catalogue: Catalogue) -> Iterator[tuple[str, TableSpec]]:
    """Yield each product with a description like those in the study files."""
    config = catalogue.config
    for name, given in config["stories"].items():
        if "test" in catalogue.datasets[name].splits:
            yield f"{name}/table", _contexts(name, given, catalogue)
    for name, given in config["corpora"].items():
        if "test" in catalogue.corpora.by_name[name].splits:
            yield f"{name}/table", _configurations(name, given, catalogue)
    for name, given in config["texts"].items():
        if "test" in given:
            yield f"{name}/table", _agreement(name, given, catalogue)
    for name, given in config["tables"].items():
        yield f"{name}/table", _transfer(name, given, catalogue)


def _contexts(name: str, given: Settings, catalogue: Catalogue) -> TableSpec:
    source, language = given.get("from", name), catalogue.datasets[name].language
    files = catalogue.config["stories"].get(source) or catalogue.files.stories.get(source, {})
    headers = (files.get("columns") or {}).get("context", [""] * USUAL_CONTEXT)
    last = len(headers) if isinstance(headers, list) else 1
    # With several headers, the context has that many sentences. But a lone column may hold a list of them,
    # and the usual headers may go on past the fourth, so then the file must say.
    if source in catalogue.config["stories"] and (last <= 1 or "context" not in (files.get("columns") or {})):
        last = catalogue.stories.context_length(source) or last
    rows: dict[str, Choice] = {"none": {"context": 0}}
    for first in range(last, 0, -1):
        label = f"s{first}-s{last}" if first < last else f"s{last}"
        rows[label] = {"context": last - first + 1} if first > 1 else {}
    if not catalogue.datasets[name].has_context:
        rows = {"none": {}}
    # Published vectors are a 1.2 GB download, and exist for only some languages.
    languages = {language, primary_language(language)}
    with_vectors = ["fasttext", "lstm"] if languages & catalogue.config["vectors"].keys() else []
    usual = ["ngram", *with_vectors, STORY_MODEL]
    return {
        "title": f"Test accuracy (%) on {name}, by context",
        "corner": "context",
        "task": RANKED.name,
        "metrics": ["accuracy"],
        "all": {"train": [name], "test": name},
        "rows": rows,
        "columns": {
            model: {"model": model, "except": _rows_without(model, list(rows), catalogue)}
            for model in _models(f"stories.{name}", given, usual, catalogue, RANKED)
        },
    }


def _configurations(name: str, given: Settings, catalogue: Catalogue) -> TableSpec:
    models = _models(f"corpora.{name}", given, [PAIR_MODEL], catalogue, BINARY)
    return {
        "title": f"Macro precision, recall and F1 on {name}",
        "corner": "configuration",
        "task": BINARY.name,
        "metrics": PAIR_METRICS,
        "all": {"train": [name], "test": name},
        "rows": {
            each: {"configuration": each, "keep_model": each == SHARED_CONFIGURATION}
            for each in catalogue.corpora.by_name[name].configurations
        },
        "columns": {
            model: {"model": model, "baseline": "baseline"} if model == PAIR_MODEL else {"model": model}
            for model in models
        },
    }


def _agreement(name: str, given: Settings, catalogue: Catalogue) -> TableSpec:
    chosen = {key: given[key] for key in ("models", "metrics") if key in given}
    table = {"test": [name], "metrics": usual_metrics(given), **chosen}
    return {**_transfer(name, table, catalogue, "texts"), "title": f"Agreement with the ratings of {name}"}


def _transfer(name: str, given: Settings, catalogue: Catalogue, section: str = "tables") -> TableSpec:
    key, corpora = f"{section}.{name}", catalogue.corpora.by_name
    datasets = catalogue.datasets | catalogue.texts.by_name
    files, tests = catalogue.files, catalogue.files.expanded(given["test"])
    trains = {label: files.expanded(map(str.strip, label.split("+"))) for label in given.get("train", [])}
    names = [*tests, *(each for joined in trains.values() for each in joined)]
    check_known(key, "dataset or corpus", names, [*datasets, *files.families, *corpora])
    tasks = {each: BINARY if each in corpora else datasets[each].task for each in names}
    task = tasks[names[0]]
    # A model may learn from stories or pairs before it scores texts, but from one kind of data at a time.
    for together in [tests, *trains.values()] if task == GRADED else [names]:
        _check_one_task(key, {each: tasks[each] for each in together})
    metrics = checked_metrics(key, given.get("metrics", [task.default_metric]), task)
    title = f"{name}: {', '.join(metric.title for metric in metrics)}"
    shared: Choice = {"limit": given["limit"]} if "limit" in given else {}
    if task == BINARY and set(given.get("by", [])) - {CONTAMINATION}:
        raise EnsueError(
            f"{key}: only stories and texts keep their columns, so `by` cannot break down a corpus."
        )
    if used := [corpora[each] for each in names if each in corpora]:
        built = [corpus.configurations for corpus in used if AS_GIVEN not in corpus.configurations]
        has_usual = not built or SHARED_CONFIGURATION in built[0]
        shared["configuration"] = given.get("configuration", SHARED_CONFIGURATION if has_usual else "FW_OUT")
        if built:
            check_known(key, "configuration", [shared["configuration"]], built[0])
            title += f" at {shared['configuration']}"
    elif "configuration" in given:
        raise EnsueError(f"{key}: only corpora have a `configuration`.")
    if untested := [test for test in tests if task != BINARY and "test" not in datasets[test].splits]:
        raise EnsueError(f"{key}: {untested[0]} has no test set.")
    rows: dict[str, Choice] = {}
    for model in _models(key, given, _usual_models(task, catalogue), catalogue, task):
        if trains and catalogue.models_by_task[task.name][model].reads_training_data(task):
            rows |= {f"{model} on {label}": {"model": model, "train": each} for label, each in trains.items()}
        else:
            rows[model] = {"model": model, "train": ["{test}"]}
    return {
        "title": title,
        "corner": "model",
        "task": task.name,
        "metrics": [metric.name for metric in metrics],
        "all": shared,
        "rows": rows,
        "columns": {test: {"test": test} for test in tests},
        "means": {f"{each} mean": files.families[each] for each in given["test"] if each in files.families},
        "by": list(dict.fromkeys(map(str, given.get("by", [])))),
        "chance": given.get("chance", not files.benchmarks.isdisjoint(tests)),
    }


def _check_one_task(key: str, tasks: Mapping[str, Task]) -> None:
    first, *others = tasks
    if other := next((each for each in others if tasks[each] != tasks[first]), None):
        one, another = (words for each, words in _HOLDS.items() if each in (tasks[first], tasks[other]))
        raise EnsueError(f"{key}: one of {first} and {other} holds {one}, and one {another}.")


def _usual_models(task: Task, catalogue: Catalogue) -> list[str]:
    if task == GRADED:
        return [TEXT_MODEL if TEXT_MODEL in catalogue.models_by_task[task.name] else "words"]
    return [PAIR_MODEL if task == BINARY else STORY_MODEL]


def _models(key: str, given: Settings, usual: Sequence[str], catalogue: Catalogue, task: Task) -> list[str]:
    """The models that `given` names, or else the usual ones and each that the user added."""
    unfit = {model for model in catalogue.models if task.has_threshold and _only_compares(model, catalogue)}
    if "models" not in given:
        if task != GRADED:
            unfit |= {model for model in catalogue.models if _only_scores_texts(model, catalogue)}
        passed_over = {*catalogue.paper_models, *unfit, *usual}
        return [*usual, *(each for each in catalogue.models if each not in passed_over)]
    check_known(key, "model", given["models"], catalogue.models_by_task[task.name])
    if refused := sorted(unfit & set(given["models"])):
        raise EnsueError(f"{key}: {refused[0]} only ranks a story's endings, and cannot judge a single pair.")
    return list(given["models"])


def _only_scores_texts(name: str, catalogue: Catalogue) -> bool:
    model = catalogue.models[name]
    return "answers" in model.kind["needs"] and "files" not in model.access


def _only_compares(model: str, catalogue: Catalogue) -> bool:
    return catalogue.models[model].kind.get("compares", False)


def _rows_without(name: str, rows: list[str], catalogue: Catalogue) -> list[str]:
    """Where a model has no cell. A file answers only whole stories, and some models need a context."""
    model = catalogue.models[name]
    if "answers" in model.kind["needs"]:
        return rows[:-1]
    if all(row.kind.get("needs_context") for row in model.rows.values()) or _only_compares(name, catalogue):
        return ["none"]
    return []
