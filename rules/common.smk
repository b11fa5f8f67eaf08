# The plan, and how rules ask it for their files and settings.

import os
import re
import sys
from functools import cache
from pathlib import Path

from snakemake.exceptions import WorkflowError

from ensue.datasets.passages.configurations import NAME_PATTERN, PAIR_SPLITS, configurations
from ensue.errors import EnsueError
from ensue.execution.call import Call
from ensue.studies.commentary import Commentary, plain_errors
from ensue.studies.estimate import estimate, fetched_files, prompted, streamed_corpora
from ensue.studies.plan import FIGURE_FILES, TABLE_FILES, Plan
from ensue.studies.report import Report
from ensue.studies.settings.configuration import CONFIG_FILE, check_given, read_configuration
from ensue.studies.targets import BUNDLE, NO_STUDY, REPORT, demo_files, names_of, study_files

# A module's messages are its host's affair.
IS_COMMENTED = IS_MAIN_PROCESS and not IS_MODULE
if IS_COMMENTED:
    logger.addFilter(plain_errors)

# So far, `config` holds just the command line. A profile's preset yields to that, but not to the file.
profile_preset = {"preset": config.get("preset", "paper")} if PROFILE else {}


def or_stop(function, *arguments):
    try:
        return function(*arguments)
    except EnsueError as error:
        raise WorkflowError(str(error)) from None


or_stop(check_given, *given_settings(), IS_MODULE)
# Snakemake refuses a file with no settings in it.
if not IS_MODULE and CONFIG_FILE.exists() and or_stop(read_configuration, CONFIG_FILE):

    configfile: "config/config.yaml"


plan = or_stop(Plan, {**config, **profile_preset}, ROOT)
catalogue = plan.catalogue

if IS_MAIN_PROCESS:
    print(*plan.announcements(), sep="\n", file=sys.stderr)


wildcard_constraints:
    dataset=r"[^/]+",
    split="train|dev|test",
    part="fit|test",


def one_of(names):
    """A wildcard constraint that matches just these names."""
    return "|".join(map(re.escape, dict.fromkeys(names))) or "(?!)"


def planned(script, wildcard, where=lambda job: True):
    """A constraint to the values that a wildcard has in the planned jobs of a script."""
    return one_of(job.wildcards[wildcard] for job in plan.jobs.of_script(script) if where(job))


def is_table(job):
    return bool(job.tables)


def is_figure(job):
    return not job.tables


def product_files(endings):
    return multiext(f"results/{plan.preset}/{{product}}", *endings)


@cache
def planned_jobs():
    return Report(plan, target_files()).all_jobs()


@cache
def call():
    return Call(planned_jobs(), is_judge=IS_MAIN_PROCESS)


commentary = Commentary(plan, lambda: [] if is_survey() else target_files(), planned_jobs)
if IS_COMMENTED:
    logger.addFilter(commentary)


onsuccess:
    commentary.conclude()


def is_survey():
    """Whether `estimate` or the like has taken the other targets for itself."""
    return surveyed.cache_info().currsize > 0


def job_named(script, wildcards):
    job = planned_jobs().named(script, dict(wildcards.items()))
    if job is None or job.refusal:
        raise WorkflowError(job.refusal if job else "Nothing in this configuration needs this file.")
    return job


def planned_inputs(script):
    return unpack(lambda wildcards: dict(job_named(script, wildcards).inputs))


def planned_job(wildcards, output):
    job = planned_jobs().making(output[0])
    return job and job.resolved()


def refusal(message):
    """An input that stops any call that needs its rule."""

    def refuse(wildcards):
        raise WorkflowError(message.format(**wildcards))

    return refuse


@cache
def surveyed():
    """The files that `estimate` and `fetch` look at: the call's other targets, or else all."""
    files = target_files()
    if unknown := [file for file in files if not (planned_jobs().making(file) or os.path.exists(file))]:
        raise WorkflowError(f"Nothing in this configuration makes {unknown[0]}.")
    if files:
        print("The other targets only say what to look at. This call does not build them.", file=sys.stderr)
    return files or plan.targets()


def files_to_fetch(wildcards):
    return fetched_files(planned_jobs().behind(surveyed()), catalogue)


@cache
def due_jobs():
    jobs = planned_jobs().behind(surveyed())
    return call().due(jobs, surveyed(), filter(is_forced, jobs))


@cache
def print_estimate():
    """Printed while Snakemake plans, so that it needs no environment and shows in a dry run too."""
    print(estimate(planned_jobs().behind(surveyed()), catalogue, due_jobs(), PROFILE), flush=True)
    return ["logs/estimate/requests"] if prompted_jobs() else []


def prompted_jobs(wildcards=None):
    return prompted(plan.request, due_jobs())


def prompted_data(wildcards):
    return [file for each in prompted_jobs() for file in (*each["train"], each["test"])]
