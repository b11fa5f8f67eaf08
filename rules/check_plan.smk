# The trials that `check` runs, and what their jobs may use.

from ensue.execution.forecast import Allowance
from ensue.records.trials import FOLDER as TRIALS, outcome_file
from ensue.studies.checks import plan_checks, trial_job, trial_of


@cache
def planned_checks():
    jobs = planned_jobs().behind(surveyed())
    return plan_checks(plan, planned_jobs(), jobs, call().due(jobs, surveyed(), []))


def planned_trial(wildcards):
    return trial_of(planned_jobs(), planned_jobs().making(f"results/{wildcards.result}"))


def rule_and_job(wildcards):
    job = trial_job(planned_trial(wildcards))
    return rule_of(job), job


def rule_of(job):
    return "train_temporary" if job.is_temporary else job.script


def allowance(job):
    """Only a cluster holds a job to what it asked for."""
    context = (rule_of(job), job, job.wildcards, [], threads_of(job), 1)
    limits = [asked(name, *context) for name in ("mem_mb", "runtime") if PROFILE == "slurm"]
    return Allowance(job, *(each if isinstance(each, int) else None for each in limits))


def checks_to_report(wildcards):
    checks = planned_checks()
    return SimpleNamespace(arguments=(checks.trials, list(map(allowance, checks.steps)), checks.untried))
