import os
import re
import sys
from pathlib import Path
from types import SimpleNamespace

from snakemake.exceptions import WorkflowError


include: "package.smk"


from ensue.datasets.configurations import NAME_PATTERN, SPLITS, configurations
from ensue.errors import EnsueError
from ensue.studies.download_sizes import DownloadSizes
from ensue.studies.estimate import streamed_corpora
from ensue.studies.fingerprint import fingerprint
from ensue.studies.job_sizes import encoding_mem_mb, job_size
from ensue.studies.plan import FIGURE_FILES, PRESETS, TABLE_FILES, Plan
from ensue.studies.stamps import content_stamp

PROFILE = os.getenv("ENSUE_PROFILE")
IS_MODULE = not workflow.modifier.is_main_snakefile()

if IS_MODULE and any(workflow.modifier.modify_path(name) != name for name in ("results/x", "resources/x")):
    raise WorkflowError("Ensue writes to results/ and resources/. Take the prefix out of the module.")

# So far, `config` holds just the command line. A profile's preset yields to that, but not to the file.
profile_preset = {"preset": config.get("preset", "paper")} if PROFILE else {}

if not IS_MODULE and Path("config/config.yaml").exists():

    configfile: "config/config.yaml"


try:
    plan = Plan({**config, **profile_preset}, ROOT)
except EnsueError as error:
    raise WorkflowError(str(error)) from None
catalogue = plan.catalogue
download_sizes = DownloadSizes(plan.bundle)
# Rules that read `precision: auto` carry this, so that the paper preset never reuses rougher work.
EXACT_ON_CPU = bool(catalogue.preset.get("exact_on_cpu"))

if workflow.is_main_process:
    print(*plan.announcements(), sep="\n", file=sys.stderr)


wildcard_constraints:
    dataset=r"[^/]+",
    split="train|dev|test",
    part="fit|test",


def one_of(names):
    """A wildcard constraint that matches just these names."""
    return "|".join(map(re.escape, names)) or "(?!)"


def undated(script):
    """Snakemake reruns a rule when its script's date changes. `fingerprint` judges the code instead."""
    copy = workflow.source_path(f"../workflow/scripts/{script}.py")
    os.utime(copy, (0, 0))
    return str(copy)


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


def story_files(wildcards):
    return catalogue.stories.splits[wildcards.dataset][wildcards.split]


def raw_corpus(wildcards):
    return catalogue.corpora.raw[wildcards.corpus]


def exported_corpus(wildcards):
    corpus = catalogue.corpora.by_name[wildcards.name]
    if corpus.raw is None:
        raise WorkflowError(f"{wildcards.name} is read from the authors' files. Add origin=raw to build it.")
    return corpus


def refuse_other_preset(wildcards):
    raise WorkflowError(f"The preset is {plan.preset}. Add --config preset={wildcards.preset} to build this.")
