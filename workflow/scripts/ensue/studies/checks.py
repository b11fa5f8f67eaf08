"""Which trials `check` makes of a request's models: one for each model and language."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from ensue.records.jobs import Job, Jobs
from ensue.records.trials import STEPS, Trial, is_served, model_of
from ensue.studies.plan import Plan

LAST_STEPS = ("predict", "write_endings", "measure_endings", "translate", "tag")
TRIAL_MINUTES = 20


@dataclass(frozen=True)
class Checks:
    """`trials` are by model and language. `untried` models wait for a translation that is still to be made.

    `steps` are the request's jobs that run a model and are not done, and `data` what they read.
    """

    trials: dict[tuple[str, str], Trial]
    untried: list[str]
    steps: list[Job]
    data: list[str]


def plan_checks(plan: Plan, jobs: Jobs, request: Sequence[Job], due: Collection[Job]) -> Checks:
    """Each job of `request` comes after those that it reads from."""
    waiting: set[Job | None] = set()
    for job in request:
        if job in due and (job.stage in STEPS or not waiting.isdisjoint(jobs.producers(job))):
            waiting.add(job)
    languages = {each.test.folder: each.test.language for each in plan.request.scorings}
    possible = [trial_of(jobs, job) for job in request if job.stage in LAST_STEPS]
    possible = [trial for trial in possible if _runs_a_model(trial)]
    trials: dict[tuple[str, str], Trial] = {}
    for trial in sorted(possible, key=_preference):
        if waiting.isdisjoint(map(jobs.making, trial.data)):
            dataset = trial.steps[-1].wildcards.get("dataset", "")
            trials.setdefault((model_of(trial.steps[-1]), languages.get(dataset, dataset)), trial)
    untried = {model_of(trial.steps[-1]) for trial in possible} - {model for model, _ in trials}
    data = {file for trial in possible for file in trial.data if jobs.making(file) not in waiting}
    steps = [job for job in request if job in due and job.stage in STEPS]
    return Checks(trials, sorted(untried), steps, sorted(data))


def trial_of(jobs: Jobs, last: Job) -> Trial:
    """A trial depends on `last` alone, so that a cluster node, which knows no targets, plans the same one."""
    downloads: dict[Job, None] = {}
    steps: dict[Job, None] = {}
    data: dict[str, None] = {}

    def add(job: Job) -> None:
        for file in replace(job, inputs={**job.inputs, "checks": []}).input_files:
            producer = jobs.making(file)
            if producer and producer.stage == "fetch_model":
                downloads[producer] = None
            elif job.stage == "measure_endings":
                continue
            elif producer and producer.stage in STEPS and producer.stage != "translate":
                add(producer)
            else:
                data[file] = None
        steps[job] = None

    add(last)
    return Trial(list(steps), list(downloads), list(data))


def trial_job(trial: Trial) -> Job:
    """A trial's job asks for the resources of its heaviest step, but for less time."""
    return replace(trial.heaviest, resources=trial.heaviest.resources | {"runtime": TRIAL_MINUTES})


def _runs_a_model(trial: Trial) -> bool:
    """Whether a trial loads a model. Some kinds, such as word overlap, have none."""
    needs = {name for job in trial.steps for name in job.inputs}
    last = trial.steps[-1]
    return bool(trial.downloads or needs & {"vectors", "code"} or last.stage == "tag" or is_served(last))


def _preference(trial: Trial) -> tuple[int, ...]:
    """A sort key: whole contexts, which need most memory, then fewer steps, then fewer datasets."""
    folders = {file.rpartition("/")[0] for file in trial.data}
    return ".context" in trial.file, len(trial.steps), len({each.split(".")[0] for each in folders})
