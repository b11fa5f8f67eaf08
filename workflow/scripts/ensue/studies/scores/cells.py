"""The runs behind one cell of a table of scores."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from ensue.corpora.languages import same_language
from ensue.errors import EnsueError
from ensue.models.scorers import KINDS
from ensue.records.jobs import Job
from ensue.records.specs import CellSource, SweepOption
from ensue.studies.catalogue import WORDS, Catalogue
from ensue.studies.cell_sources import cell_source, missing, missing_for
from ensue.studies.data.corpora import SHARED_CONFIGURATION
from ensue.studies.data.datasets import Dataset, leak_checks
from ensue.studies.data.leaks import how_checked
from ensue.studies.data.vectors import Vectors
from ensue.studies.models import Model
from ensue.studies.planned_runs import Run
from ensue.studies.requests import Request, Scoring
from ensue.studies.scores.measures import check_forward, is_measure, method_on_texts, training_obstacle
from ensue.studies.scores.text_tables import with_column
from ensue.studies.settings.schema import check_known
from ensue.studies.settings.types import Choice
from ensue.tasks import BINARY, GRADED, Task

CHOICE = ".choice.json"
WITHOUT_TRAINING = "The kinds `embedding`, `likelihood` and `pseudo_likelihood` need none."
# A group of disjoint datasets that no study file has, as those are numbered from 0.
_KEPT_APART = frozenset([-1])


@dataclass(frozen=True)
class SweepPoint:
    """The predictions of one setting of a sweep, for each seed."""

    source: CellSource
    dev: list[list[str]]
    test: list[str]


@dataclass(frozen=True)
class CellPlan:
    source: CellSource
    predictions: Sequence[str] = ()
    request: Request = Request()  # noqa: RUF009
    test: Dataset | None = None
    sweep: Sequence[tuple[str, SweepPoint]] = ()


@dataclass(frozen=True)
class PapersSetup:
    """The names of the models and datasets that a paper's figures were measured with."""

    models: frozenset[str]
    datasets: frozenset[str]

    def has(self, model: Model, datasets: Sequence[str], catalogue: Catalogue) -> bool:
        is_its_model = any(model.is_same(catalogue.paper_models.get(name)) for name in self.models)
        return is_its_model and self.datasets.issuperset(datasets)


def plan_cell(
    place: str, choice: Choice, task: Task, catalogue: Catalogue, papers: Sequence[PapersSetup]
) -> CellPlan:
    """`place` names it in errors. It is faithful if it keeps to the setup of one of the `papers`."""
    corpora = catalogue.corpora.by_name
    try:
        name, models = choice["model"].format_map(choice), _models_for(choice, task, catalogue)
        check_known(place, "model", [name], models)
        model = _chosen_model(place, models[name], choice, task, catalogue)
        train_names = choice["train"] if model.reads_training_data(task) else []
        names = [name.format_map(choice) for name in [*train_names, choice["test"]]]
        known: Collection[str] = corpora if task == BINARY else catalogue.datasets
        if task == GRADED:
            # A model may learn from data of any task before it scores texts.
            check_known(place, "dataset of texts", names[-1:], catalogue.texts.by_name)
            known = [*catalogue.texts.by_name, *catalogue.datasets, *corpora]
            for corpus in filter(None, map(corpora.get, names)):
                check_forward(place, corpus, choice["configuration"])
        check_known(place, f"dataset of {task.name}", names, known)
        *train, test = (catalogue.dataset(name, choice) for name in names)
    except KeyError as key:
        raise EnsueError(f"{place}: give its {key}, under `all`, its row or its column.") from None
    return _plan_runs(model, train, test, names, choice, catalogue, papers)


def plan_measure(
    model: Model, train: Mapping[str, Dataset], name: str, texts: Dataset, catalogue: Catalogue
) -> CellPlan:
    """Plan the scoring of all the `texts` that Ensue makes from the data called `name`.

    The caller sees to it that they hold nothing of `train`, which has the model's training sets by name.
    """
    if not is_measure(model):
        return CellPlan(missing(f"{model.name} has answers from a file, and cannot score new texts."))
    apart = [replace(each, disjoint_groups=_KEPT_APART) for each in train.values()]
    texts = replace(texts, disjoint_groups=_KEPT_APART)
    return _plan_runs(
        model, apart, texts, [*train, name], {"limit": None, "keep_model": False}, catalogue, []
    )


def _models_for(choice: Choice, task: Task, catalogue: Catalogue) -> Mapping[str, Model]:
    """A model that learns from pairs is the same one whether it is then tested on pairs or on texts."""
    models = catalogue.models_by_task[task.name]
    if task != GRADED:
        return models
    if any(name.format_map(choice) in catalogue.corpora.by_name for name in choice.get("train", [])):
        return models | catalogue.models_by_task[BINARY.name]
    return models


def _plan_runs(
    model: Model,
    train: Sequence[Dataset],
    test: Dataset,
    names: Sequence[str],
    choice: Choice,
    catalogue: Catalogue,
    papers: Sequence[PapersSetup],
) -> CellPlan:
    """`names` are those of the training sets, and last that of the test set."""
    task = test.task
    needed = [(dataset, split) for dataset in train for split in ("train", *dataset.splits_of("fit"))]
    parts = [*names, model.name, choice.get("configuration", "")]
    if absent := absence(parts, [*needed, (test, "test")], catalogue):
        if _might_need_no_training(model, train, catalogue) and not catalogue.left_out(*parts):
            absent = missing(f"{absent['labels']['note']} {WITHOUT_TRAINING}")
        return CellPlan(absent)
    vectors = catalogue.vectors_for(test.language) if "vectors" in model.kind["needs"] else None
    listings: tuple[Job, ...] = ()
    if "answers" in model.kind["needs"] and "files" not in model.access:
        model, listings = with_column(model, names[-1], catalogue)
    elif "answers" in model.kind["needs"]:
        model = _with_answers(model, names[-1], choice, catalogue)
    if not test.untranslated().has_context:
        model = model.for_minimal_pairs()
    if model.kind.get("needs_context") and choice.get("context") == 0:
        return CellPlan(missing(f"{model.name} needs a context."))
    if obstacle := _obstacle(model, train, test, vectors, names[-1]):
        return CellPlan(missing(obstacle))
    limit = choice.get("limit", catalogue.config["limit"])
    deviations = list(dict.fromkeys(source.deviation for source in [*train, test, vectors] if source))
    deviations += [f"a seeded sample of up to {limit:,} test items"] if limit else []
    if Run(model, tuple(train)).recentres(test):
        deviations.append(f"threshold calibrated on labelled training pairs of {names[-1]}")
    deviations += how_checked(leak_checks(train, test), catalogue.skip)
    paper = catalogue.paper_models.get(model.name)
    is_kept = choice.get("keep_model", True) or catalogue.config["keep_models"] or not model.kind.get("large")
    has_dev = not model.sweep and any("dev" in each.splits for each in train)

    def source_of(own: Model, *more: str) -> CellSource:
        method = own.describe(paper, "train and dev" if has_dev else "train")
        if task == GRADED:
            method = method_on_texts(method, own, train)
        is_papers = any(each.has(own, names, catalogue) for each in papers)
        real_name = own.real_name(catalogue.sources.manifest)
        return cell_source({}, method, [*more, *deviations], is_papers, real_name)

    test = test.limited(limit)
    if not model.sweep:
        scorings = [Scoring(run, test, is_kept) for run in _runs(model, train, vectors, task)]
        return CellPlan(source_of(model), _files(scorings), Request(listings, (*scorings,)), test)
    points, scorings, held = [], [], [each.held_out() for each in train]
    for label, variant in model.sweep.items():
        runs = _runs(variant, train, vectors, task, is_swept=True)
        on_test = [Scoring(run, test, is_kept) for run in runs]
        on_dev = [[Scoring(run, each, is_kept) for each in held] for run in runs]
        scorings += [*on_test, *(each for own in on_dev for each in own)]
        points.append((label, SweepPoint(source_of(variant), list(map(_files, on_dev)), _files(on_test))))
    jobs = _choosing_jobs(Run(model, tuple(train), None, vectors), test, points)
    request = Request(tuple(jobs), tuple(scorings))
    return CellPlan(
        source_of(model, "chosen on dev"), [job.outputs[0] for job in jobs], request, test, points
    )


def _chosen_model(place: str, model: Model, choice: Choice, task: Task, catalogue: Catalogue) -> Model:
    """The row that the cell is in, of the model itself or of its stand-in for data with no training set."""
    row = choice.get("model_row", model.name)
    if row not in model.rows:
        raise EnsueError(
            f"{place}: {model.name} has a list under `{min(model.listed)}`, and needs one value here."
        )
    if model.without_training and not task.has_threshold:
        datasets = catalogue.datasets | catalogue.texts.by_name
        train = [datasets.get(name.format_map(choice)) for name in choice.get("train", [])]
        if all(each and "train" not in each.splits for each in train):
            return model.without_training.rows[row]
    return model.rows[row]


def _might_need_no_training(model: Model, train: Sequence[Dataset], catalogue: Catalogue) -> bool:
    is_users = model.name not in catalogue.paper_models and "checkpoint" in model.settings
    return is_users and any(not each.task.has_threshold and "train" not in each.splits for each in train)


def absence(
    names: Sequence[str], needed: Sequence[tuple[Dataset, str]], catalogue: Catalogue
) -> CellSource | None:
    return catalogue.left_out(*names) or missing_for(data.why_absent(split) for data, split in needed)


def _with_answers(model: Model, test: str, choice: Choice, catalogue: Catalogue) -> Model:
    """Give the model its file of answers. One that names no configuration is for the usual one."""
    files, corpus = model.access["files"], catalogue.corpora.by_name.get(test)
    known = [*catalogue.datasets, *catalogue.corpora.by_name, *catalogue.texts.by_name]
    check_known(f"models.{model.name}.files", "dataset", [key.partition(".")[0] for key in files], known)
    configuration = choice.get("configuration", "")
    is_usual = not corpus or corpus.dataset(configuration) == corpus.dataset(SHARED_CONFIGURATION)
    file = files.get(f"{test}.{configuration}") or (files.get(test) if is_usual else None)
    return replace(model, access={"answers": file})


def _obstacle(
    model: Model, train: Sequence[Dataset], test: Dataset, vectors: Vectors | None, name: str
) -> str:
    if vectors and (other := next((d for d in train if not same_language(d.language, test.language)), None)):
        return f"{model.name} cannot go from '{other.language}' to '{test.language}': their vectors differ."
    if "answers" in model.kind["needs"] and (test.derived_from or not model.access["answers"]):
        if "column" in model.settings and test.task == GRADED:
            return f"{model.name} reads the column '{model.settings['column']}', which it lacks for {name}."
        return f"{model.name} has no answers to these items of {name}. They go under its `files`."
    needs_context = model.kind.get("compares") or model.kind.get("needs_context")
    if needs_context and not test.untranslated().has_context:
        return f"{model.name} compares a candidate with its context, and {name} has none."
    if model.settings["kind"] == WORDS and not KINDS.own_files(WORDS) and test.task != GRADED:
        return f"{model.name} counts the words of rated texts. The audit has length for {name}."
    if test.task == GRADED and (obstacle := training_obstacle(model, train)):
        return obstacle
    if test.task == GRADED and not model.repeats(test.task):
        return f"{model.name} needs a template with {{text}} for {name}."
    if not model.repeats(test.task):
        needed = "with" if test.task == BINARY else "without"
        return f"{model.name} needs a template {needed} {{candidate}} for {name}."
    if model.sweep and not train:
        return f"{model.name} learns nothing from stories here, so there is nothing for a sweep to choose."
    return ""


def _runs(
    model: Model, train: Sequence[Dataset], vectors: Vectors | None, task: Task, is_swept: bool = False
) -> list[Run[Dataset]]:
    def learnt_from(data: Dataset) -> Dataset:
        if not is_swept or ("dev" in data.splits and not model.kind.get("learns_from_dev")):
            return data.sampled(model.settings.get("train_items"))
        sampled = data.without_dev().sampled(model.settings.get("train_items"))
        # A smaller sample lies within a larger one, so all are encoded together.
        return sampled if "shots" in model.settings else replace(sampled, group=data.without_dev().group)

    data = tuple(map(learnt_from, train)) if model.reads_training_data(task) else ()
    return [Run(each, data, seed, vectors) for each, seed in model.repeats(task)]


def _files(scorings: Sequence[Scoring]) -> list[str]:
    return [each.run.predictions(each.test) for each in scorings]


def _choosing_jobs(sweep: Run[Dataset], test: Dataset, points: Sequence[tuple[str, SweepPoint]]) -> list[Job]:
    """One job for each seed and template.

    A setting with fewer runs than the others, such as one without shots, uses each of them several times.
    """
    jobs = []
    most = max(len(point.test) for _, point in points)
    for number in range(most):
        options: list[SweepOption] = [
            {"label": label, "dev": point.dev, "test": point.test[number * len(point.test) // most]}
            for label, point in points
        ]
        files = [file for each in options for own in (*each["dev"], [each["test"]]) for file in own]
        stem = f"results/runs/{sweep.name}/chosen-{number}/{test.folder}"
        wildcards = {"run": f"{sweep.name}/chosen-{number}", "dataset": test.folder}
        jobs.append(
            Job("choose", wildcards, {"files": files}, [f"{stem}.jsonl", stem + CHOICE], {"options": options})
        )
    return jobs
