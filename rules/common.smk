# The plan, and how rules ask it for their files and settings.

import re
import sys
from dataclasses import replace
from functools import cache

from snakemake.exceptions import WorkflowError

from ensue.errors import EnsueError
from ensue.execution.batches import Batches
from ensue.execution.invocation import Invocation
from ensue.records.jobs import Context
from ensue.records.stages import FIGURE_FILES, TABLE_FILES, declared
from ensue.studies.commentary import Commentary, plain_errors
from ensue.studies.data.translations import NO_TRANSLATIONS
from ensue.studies.plan import Plan
from ensue.studies.report import all_jobs
from ensue.studies.rules import rules_for
from ensue.studies.settings.call_options import NO_OPTIONS, call_options
from ensue.studies.settings.configuration import CONFIG_FILE, check_given, read_configuration
from ensue.studies.targets import NO_STUDY, REPORT, demo_files, item_audit_files, study_files

# As a module, Ensue leaves the messages to its host.
IS_COMMENTED = IS_MAIN_PROCESS and not IS_MODULE
if IS_COMMENTED:
    logger.addFilter(plain_errors)

# A profile selects the paper preset. The command line, which is all that `config` holds so far, overrides
# that. The configuration file does not.
profile_preset = {"preset": config.get("preset", "paper")} if PROFILE else {}


def or_stop(function, *arguments):
    """Show an error of Ensue's as one of the workflow, which has no traceback."""
    try:
        return function(*arguments)
    except EnsueError as error:
        raise WorkflowError(str(error)) from None


or_stop(check_given, *given_settings(), IS_MODULE)
# These are read before config/config.yaml joins the files. A host's options are not those of `ensue run`.
CALL_OPTIONS = NO_OPTIONS if IS_MODULE else or_stop(call_options, *given_settings())
# Snakemake refuses a file with no settings in it.
if not IS_MODULE and CONFIG_FILE.exists() and or_stop(read_configuration, CONFIG_FILE):

    configfile: "config/config.yaml"


plan = or_stop(Plan, {**config, **profile_preset}, ROOT)
catalogue = plan.catalogue

if IS_MAIN_PROCESS:
    print(*plan.announcements(), sep="\n", file=sys.stderr)


def one_of(names):
    """A wildcard constraint that matches just these names."""
    return "|".join(map(re.escape, dict.fromkeys(names))) or "(?!)"


def planned(stage, wildcard):
    """A constraint to the values that a wildcard has in the planned jobs of a stage."""
    return one_of(job.wildcards[wildcard] for job in plan.jobs.of_stage(stage))


def planned_runs(stage, where):
    """A constraint to the runs of the jobs that fit `where`.

    Snakemake reads through a constraint several times for each job. So a model's runs are named one by one
    only if some of them do not fit.
    """
    fitting, other_models = {}, set()
    for job in plan.jobs.of_stage(stage):
        run = job.wildcards["run"]
        model = run.partition("/")[0]
        if where(job):
            fitting[run] = model
        else:
            other_models.add(model)
    models = one_of(model for model in fitting.values() if model not in other_models)
    runs = one_of(run for run, model in fitting.items() if model in other_models)
    return rf"(?:{models})/[^/]+/seed-\d+|{runs}"


def constraints_of(rule):
    """Many rules make files of the same pattern. These constraints leave each with its own jobs."""
    return {wildcard: one_of(values) for wildcard, values in rule.wildcard_values.items()}


def outputs_of(rule):
    return [directory(name) if name in rule.folders else name for name in rule.outputs]


@cache
def planned_jobs():
    """This can be called only once Snakemake has read all rules, as it needs the targets."""
    return all_jobs(plan, target_files(), CALL_OPTIONS)


@cache
def invocation():
    return Invocation(planned_jobs(), is_main_process=IS_MAIN_PROCESS)


@cache
def batches():
    """This can be called only once the results of earlier releases and of renamed models are taken over."""
    return batches_behind([] if only_surveys() else target_files())


def batches_behind(targets):
    needed = planned_jobs().behind(targets) if PROFILE != "slurm" and may_batch() else []
    return Batches(planned_jobs(), needed, invocation().is_unbuilt, None if keeps_going() else CORES)


commentary = Commentary(plan, lambda: [] if is_survey() else target_files(), planned_jobs)
if IS_COMMENTED:
    logger.addFilter(commentary)


onsuccess:
    commentary.conclude()


def job_named(stage, wildcards):
    job = planned_jobs().named(stage, dict(wildcards.items()))
    if job is None:
        raise WorkflowError("Nothing in this configuration needs this file.")
    if job.refusal:
        raise WorkflowError(job.refusal)
    return job


def planned_inputs(stage):
    return lambda wildcards: batches().input_files(job_named(stage, wildcards))


def planned_job(wildcards, output):
    """All that run_stage.py needs to know of a job."""
    return with_context(planned_jobs().making(output[0]))


def with_context(job):
    context = Context(
        mirror=plan.config["mirror"],
        awaited_predictions=predictions_submitted_with(job),
        earlier_steps=[step.resolved() for step in batches().earlier_steps(job)],
    )
    return replace(job.resolved(), context=context)


def predictions_submitted_with(job):
    """The predictions of the job's run that share its cluster job."""
    members = (planned_jobs().named("predict", each) for each in submitted_wildcards())
    return [each.outputs[0] for each in members if each and each.wildcards["run"] == job.wildcards.get("run")]


def refusal(message):
    """An input that stops any call that needs its rule."""

    def refuse(wildcards):
        raise WorkflowError(message.format(**wildcards))

    return refuse
