"""Scoring models on a dataset in one call. It plans a study as the workflow does, and runs the same jobs."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ensue.corpora.sheets import SheetError
from ensue.direct.caller_state import unchanged_state
from ensue.direct.data import Data, given_data
from ensue.direct.gathering import gathered
from ensue.direct.models import Models, model_in_memory, named_models
from ensue.direct.names import GROUPS, PRODUCT, TABLE
from ensue.direct.paid_replies import kept_until_done
from ensue.direct.results import Evaluation
from ensue.direct.running import TemporaryStudy
from ensue.direct.saving import check_free, save_study
from ensue.errors import EnsueError
from ensue.installation import ROOT
from ensue.records.jobs import Job, Settings
from ensue.studies.catalogue import Catalogue
from ensue.studies.plan import Plan
from ensue.studies.requests import Scoring
from ensue.studies.settings.configuration import Bundle, check_configuration
from ensue.studies.settings.study_files import StudyFiles


@dataclass(frozen=True, kw_only=True)
class EvaluationRequest:
    """`models` are names, or else one model in memory. `announce` is told of each slow step."""

    models: Sequence[Any]
    data: Any
    tokenizer: Any = None
    columns: Settings | None = None
    language: str | None = None
    by: Sequence[str] = ()
    metrics: Sequence[str] = ()
    limit: int | None = None
    settings: Settings = field(default_factory=dict)
    save: Path | None = None
    announce: Callable[[str], None] = lambda step: None


def evaluate(
    model: Any,
    data: Any,
    *,
    tokenizer: Any = None,
    columns: Settings | None = None,
    language: str | None = None,
    by: str | Sequence[str] | None = None,
    metrics: str | Sequence[str] | None = None,
    limit: int | None = None,
    save: str | Path | None = None,
    **settings: Any,
) -> Evaluation:
    """Score a model on a dataset, and leave the model as it was. See docs/guides/score-a-model.md.

    `model` is a Hub name, a folder, a built-in name, a transformers model with its `tokenizer`, a `Scorer`,
    or a function from the context's sentences and the candidates to a score for each, where higher is better.
    `data` is a built-in name, a path, a list of dicts, a DataFrame or a `datasets.Dataset`.
    `settings` are the model's, such as `measure` or `shots`.
    """
    request = EvaluationRequest(
        models=[os.fspath(model) if isinstance(model, os.PathLike) else model],
        data=data,
        tokenizer=tokenizer,
        columns=columns,
        language=language,
        by=[by] if isinstance(by, str) else list(by or ()),
        metrics=[metrics] if isinstance(metrics, str) else list(metrics or ()),
        limit=limit,
        settings=settings,
        save=None if save is None else Path(save).expanduser(),
    )
    return evaluate_request(request)


def evaluate_request(request: EvaluationRequest) -> Evaluation:
    if request.save:
        check_free(request.save)
    with unchanged_state(), TemporaryDirectory(prefix="ensue-") as scratch, ExitStack() as stack:
        catalogue = _built_in()
        data = given_data(
            request.data, request.columns, request.language, request.by, catalogue.files, Path(scratch)
        )
        models = _models(request, data, catalogue, stack)
        table: dict[str, Any] = {"test": [data.name], "models": list(models.entries)}
        if request.limit is not None:
            table["limit"] = request.limit
        if request.metrics:
            table["metrics"] = list(dict.fromkeys(request.metrics))
        if request.by:
            table["by"] = list(dict.fromkeys(request.by))
        config = {**data.config, "models": models.entries, "tables": {TABLE: table}}
        plan = Plan(config, ROOT)
        study = TemporaryStudy(Path(scratch), plan.config["mirror"], {**data.labels, **models.labels})
        try:
            return _evaluation(request, config, plan, study)
        except SheetError as error:
            raise SheetError(list(map(study.labelled, error.faults))) from None
        except EnsueError as error:
            error.args = (study.labelled(str(error)),)
            raise


def _built_in() -> Catalogue:
    bundle = Bundle(ROOT)
    config = check_configuration({}, bundle)
    return Catalogue(config, StudyFiles(bundle, config), bundle)


def _models(request: EvaluationRequest, data: Data, catalogue: Catalogue, stack: ExitStack) -> Models:
    if not isinstance(request.models[0], str):
        if request.save:
            raise EnsueError("A study cannot name a model in memory. Save the model, and give its folder.")
        return model_in_memory(
            request.models[0], request.tokenizer, request.settings, catalogue, data.task, stack
        )
    if request.tokenizer is not None:
        raise EnsueError("`tokenizer` goes only with a transformers model in memory.")
    return named_models(request.models, request.settings, catalogue, data.task)


def _evaluation(
    request: EvaluationRequest, config: Settings, plan: Plan, study: TemporaryStudy
) -> Evaluation:
    _refuse_missing_cells(plan)
    targets = [plan.files(product)[0] for product in (PRODUCT, GROUPS) if product in plan.tables]
    jobs = plan.jobs.behind(targets)
    planned = {file for job in jobs for file in job.outputs}
    scorings = [each for each in plan.request.scorings if each.run.predictions(each.test) in planned]

    def announce(job: Job) -> None:
        if step := _step(job, scorings):
            request.announce(study.labelled(step))

    # Bad data shows before any weights are downloaded, and a wrong model before any reply is paid for.
    first = [job.outputs[0] for job in jobs if job.outputs[0].startswith("results/datasets/")]
    first += [job.outputs[0] for job in jobs if job.stage == "fetch_model"]
    study.build(plan.jobs, first, announce)
    with kept_until_done(scorings, is_saved=bool(request.save)) as replies:
        study.places |= replies
        study.build(plan.jobs, targets, announce)
        result = gathered(plan, study, scorings)
        if request.save:
            save_study(request.save, config, jobs, study, replies)
    return result


def _refuse_missing_cells(plan: Plan) -> None:
    """The workflow would leave them empty, and go on with the others."""
    for planned in plan.score_tables[PRODUCT]["cells"]:
        cell = planned["cell"]
        if planned["predictions"]:
            continue
        if "has no train set" in cell["note"]:
            raise EnsueError(f"{cell['row']} needs training items, and {cell['column']} has only a test set.")
        raise EnsueError(f"{cell['row']} cannot be scored on {cell['column']}. {cell['note']}")


def _step(job: Job, scorings: Sequence[Scoring]) -> str:
    """What a job does, in words, if it may take long."""
    for scoring in scorings:
        run, test = scoring.run, scoring.test
        name = run.model.settings.get("checkpoint", run.model.name)
        features = run.assets([test], "test").get("features", [])
        if job.outputs[0] in (features or [run.predictions(test)]):
            return f"Scoring {test.origin} with {name}"
        if run.train and job.outputs[0] in (run.file("model"), *run.training_inputs().get("features", [])):
            return f"{'Training' if job.stage == 'train' else 'Reading the training items with'} {name}"
    return ""
