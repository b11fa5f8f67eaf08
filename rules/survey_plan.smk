# What `fetch`, `estimate` and `check` look at, and the trials that `check` runs.

import os
import sys
from functools import cache
from types import SimpleNamespace

from ensue.execution.forecast import Allowance
from ensue.records.trials import FOLDER as TRIALS, outcome_file
from ensue.studies.checks import plan_checks, trial_job, trial_of
from ensue.studies.estimate import estimate, fetched_files, prompted


@cache
def surveyed():
    """The files that a survey looks at: the call's other targets, or else all."""
    files = target_files()
    if unknown := [file for file in files if not (planned_jobs().making(file) or os.path.exists(file))]:
        raise WorkflowError(f"Nothing in this configuration makes {unknown[0]}.")
    if files:
        print("The other targets only say what to look at. This call does not build them.", file=sys.stderr)
    return files or plan.targets()


def is_survey():
    """Whether `estimate` or the like has taken the other targets for itself."""
    return surveyed.cache_info().currsize > 0


def files_to_fetch(wildcards):
    return fetched_files(planned_jobs().behind(surveyed()), catalogue)


def models_to_fetch(wildcards, input):
    return [file for file in input if planned_jobs().making(file).stage == "fetch_model"]


@cache
def due_jobs():
    jobs = planned_jobs().behind(surveyed())
    return invocation().due(jobs, surveyed(), filter(is_forced, jobs))


@cache
def print_estimate():
    """Printed while Snakemake plans, so that it needs no environment and shows in a dry run too."""
    jobs, batched = planned_jobs().behind(surveyed()), batches_behind(surveyed())
    print(estimate(jobs, catalogue, due_jobs(), PROFILE, batched.last_of), flush=True)
    return ["logs/estimate/requests"] if prompted_jobs() else []


def prompted_jobs(wildcards=None):
    return prompted(plan.request, due_jobs())


def prompted_data(wildcards):
    return [file for each in prompted_jobs() for file in (*each["train"], each["test"])]


@cache
def planned_checks():
    jobs = planned_jobs().behind(surveyed())
    return plan_checks(plan, planned_jobs(), jobs, invocation().due(jobs, surveyed(), []))


def download_to_try(wildcards):
    return with_context(planned_jobs().making(f"resources/models/{wildcards.record}"))


def planned_trial(wildcards):
    return trial_of(planned_jobs(), planned_jobs().making(f"results/{wildcards.result}"))


def rule_and_job(wildcards):
    job = trial_job(planned_trial(wildcards))
    return rule_of(job), job


def rule_of(job):
    return "train_temporary" if job.is_temporary else job.stage


def allowance(job):
    """Only a cluster holds a job to what it asked for."""
    if PROFILE != "slurm":
        return Allowance(job)

    def limit(name):
        value = resource_value(name, rule_of(job), job, job.wildcards, [], threads_of(job), attempt=1)
        return value if isinstance(value, int) else None

    return Allowance(job, limit("mem_mb"), limit("runtime"))


def checks_to_report(wildcards):
    checks = planned_checks()
    allowances = [allowance(job) for job in checks.steps]
    return SimpleNamespace(trials=checks.trials, allowances=allowances, untried=checks.untried)
