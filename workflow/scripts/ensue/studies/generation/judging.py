"""The table in which a measure of coherence judges the written endings."""

from collections.abc import Mapping
from dataclasses import replace

from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.jobs import Job
from ensue.records.specs import Comparison, GenerationTest, JudgedEndings, JudgedTest
from ensue.studies.catalogue import Catalogue
from ensue.studies.cell_sources import files_of
from ensue.studies.data.datasets import Dataset, leak_checks
from ensue.studies.generation.settings import GenerationSettings
from ensue.studies.generation.specs import REPORTING
from ensue.studies.models import Model
from ensue.studies.requests import Request, joined, product
from ensue.studies.scores.cells import plan_measure
from ensue.studies.scores.tables import design_of
from ensue.studies.settings.schema import check_known
from ensue.tasks import GRADED, RANKED

_KEY = "generation.judge"


def judging_request(
    name: str,
    comparison: Comparison,
    datasets: Mapping[str, str],
    settings: GenerationSettings,
    catalogue: Catalogue,
) -> Request:
    """`datasets` names the stories of each of the comparison's tests."""
    judge, size = settings["judge"], settings["judge_items"]
    model, requests = _judge(judge, catalogue), []
    limits = [each for each in (size, catalogue.config["limit"]) if each not in ("max", None)]
    spec: JudgedEndings = {
        "module": f"{REPORTING}.judged",
        "title": f"Written endings, as {judge} judges them",
        "tests": {},
    }
    files = []
    for label, test in comparison["tests"].items():
        judged, request = _judged(test, datasets[label], model, min(limits, default=None), catalogue)
        spec["tests"][label] = judged
        requests.append(request)
        if judged["scores"]:
            files += [*judged["scores"], *judged["checks"], *files_of([judged["stories"]])]
    table = product(catalogue.config["preset"], name, "show_endings", files, {"layout": spec})
    return joined([*requests, table])


def _judge(name: str, catalogue: Catalogue) -> Model:
    """A model that learns is used as it is in a table of stories."""
    for_texts = catalogue.models_by_task[GRADED.name]
    check_known(_KEY, "model", [name], for_texts)
    model = catalogue.models_by_task[RANKED.name].get(name, for_texts[name])
    if model.listed:
        raise EnsueError(f"{_KEY}: {name} has a list under `{min(model.listed)}`, and needs one value here.")
    return model


def _judged(
    test: GenerationTest, name: str, model: Model, limit: int | None, catalogue: Catalogue
) -> tuple[JudgedTest, Request]:
    judged: JudgedTest = {
        "stories": test["stories"],
        "systems": test["systems"],
        "judge": test["stories"]["labels"],
        "scores": [],
        "checks": [],
        "templates": 1,
    }
    if not test["stories"]["files"]:
        return judged, Request()
    stories = catalogue.datasets[name]
    train = {name: stories} if model.reads_training_data(GRADED) else {}
    sample = stories.limited(limit)
    judged["stories"] = {**test["stories"], "files": {"test": sample.file("test")}}
    plan = plan_measure(model, train, name, _texts(test, sample, limit), catalogue)
    judged["judge"] = plan.source["labels"]
    if not plan.predictions:
        return judged, Request()
    checks = leak_checks(train.values(), stories)
    judged["scores"] = list(plan.predictions)
    judged["checks"] = [check.file for check in checks]
    judged["templates"] = design_of(plan.request.scorings)["templates"]
    return judged, joined([plan.request, Request(checks=tuple(checks))])


def _texts(test: GenerationTest, stories: Dataset, limit: int | None) -> Dataset:
    """Each story with each ending. Leaks are looked for in the stories, which these texts only repeat."""
    endings = {
        system: source["files"]["endings"] for system, source in test["systems"].items() if source["files"]
    }
    folder = f"{stories.folder}.continued-{digest(endings)}"
    deviation = f"a seeded sample of up to {limit:,} test stories" if limit else ""
    texts = Dataset(folder, folder, stories.language, ("test",), deviation, task=GRADED)
    inputs = {"stories": [stories.file("test")], "endings": list(endings.values())}
    job = Job("continue_stories", {"dataset": folder}, inputs, [texts.file("test")], {"endings": endings})
    return replace(texts, derivation=(*stories.derivation_jobs(), job))
