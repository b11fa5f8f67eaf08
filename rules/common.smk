import os
import re
import sys
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from snakemake.exceptions import WorkflowError
from snakemake.io import is_callable


include: "package.smk"


from ensue.datasets.passages.configurations import NAME_PATTERN, PAIR_SPLITS, configurations
from ensue.errors import EnsueError
from ensue.studies.configuration import CONFIG_FILE, check_given, read_configuration
from ensue.studies.download_sizes import DownloadSizes
from ensue.studies.estimate import streamed_corpora
from ensue.studies.job_sizes import encoding_mem_mb, job_size
from ensue.studies.plan import FIGURE_FILES, PRESETS, TABLE_FILES, Plan
from ensue.studies.report import Report

PROFILE = os.getenv("ENSUE_PROFILE")
IS_MODULE = not workflow.modifier.is_main_snakefile()

if IS_MODULE and any(workflow.modifier.modify_path(name) != name for name in ("results/x", "resources/x")):
    raise WorkflowError("Ensue writes to results/ and resources/. Take the prefix out of the module.")

# So far, `config` holds just the command line. A profile's preset yields to that, but not to the file.
profile_preset = {"preset": config.get("preset", "paper")} if PROFILE else {}

try:
    check_given(workflow.configfiles, workflow.config_settings.config_args, only_ours=IS_MODULE)
    # Snakemake refuses a file with no settings in it.
    if not IS_MODULE and CONFIG_FILE.exists() and read_configuration(CONFIG_FILE):

        configfile: "config/config.yaml"

    plan = Plan({**config, **profile_preset}, ROOT)
except EnsueError as error:
    raise WorkflowError(str(error)) from None
catalogue = plan.catalogue
download_sizes = DownloadSizes(plan.bundle)

if workflow.is_main_process:
    print(*plan.announcements(), sep="\n", file=sys.stderr)


wildcard_constraints:
    dataset=r"[^/]+",
    split="train|dev|test",
    part="fit|test",


def one_of(names):
    """A wildcard constraint that matches just these names."""
    return "|".join(map(re.escape, names)) or "(?!)"


@cache
def planned_jobs():
    """A rule among this call's targets stands for the files that it names."""
    files = []
    for target in workflow.dag_settings.targets or [workflow.default_target]:
        files += workflow.get_rule(target).input if workflow.is_rule(target) else [target]
    return Report(plan, [str(file) for file in files if not is_callable(file)]).all_jobs()


def planned_inputs(script):
    def inputs(wildcards):
        job = planned_jobs().named(script, dict(wildcards.items()))
        if job is None or job.refusal:
            raise WorkflowError(job.refusal if job else "Nothing in this configuration needs this file.")
        return dict(job.inputs)

    return unpack(inputs)


def planned_job(wildcards, output):
    job = planned_jobs().making(output[0])
    return job and job.resolved()


def run_of(wildcards):
    return catalogue.runs[wildcards.run]


def job_setting(name, default):
    """What a run's model asks of a job."""
    return lambda wildcards: job_size(run_of(wildcards), download_sizes).get(name, default)


def group_of_run(wildcards):
    """Predictions take seconds, so a cluster gets them with their training. Light models go many at a time."""
    if PROFILE == "slurm":
        return "run" if "job" in run_of(wildcards).model.kind else "quick"


def same_submission(wildcards):
    """The run's predictions that share this cluster job. Snakemake tracks only plain values, so not this."""
    members = [dict(each.wildcards_dict) for each in workflow.dag_settings.target_jobs or ()]
    tests = [each["dataset"] for each in members if each.get("run") == wildcards.run and "dataset" in each]
    return SimpleNamespace(
        predictions=[run_of(wildcards).predictions(catalogue.folders[each]) for each in tests]
    )


def encoder_of(wildcards):
    return catalogue.encoders()[wildcards.encoder]


def raw_corpus(wildcards):
    return catalogue.corpora.raw[wildcards.corpus]


def refuse_other_preset(wildcards):
    raise WorkflowError(f"The preset is {plan.preset}. Add --config preset={wildcards.preset} to build this.")
