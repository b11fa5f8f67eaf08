import os
import re
import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.persistence import RECORD_FORMAT_VERSION, MetadataRecord

ROOT = Path(workflow.current_basedir.get_path_or_uri(secret_free=True)).resolve().parent
SCRIPTS = str(ROOT / "workflow" / "scripts")

# The rules and their jobs use the package that lies beside them, whichever other one is installed.
sys.path.insert(0, SCRIPTS)
os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, [SCRIPTS, os.getenv("PYTHONPATH")])))

from joblib import cpu_count

from ensue.datasets.configurations import NAME_PATTERN, SPLITS, configurations
from ensue.errors import EnsueError
from ensue.studies.fingerprint import fingerprint
from ensue.studies.plan import FIGURE_FILES, PRESETS, TABLE_FILES, Plan

if Path("config/config.yaml").exists():

    configfile: "config/config.yaml"


try:
    plan = Plan(config, ROOT)
except EnsueError as error:
    raise WorkflowError(str(error)) from None
catalogue = plan.catalogue

# Jobs look here for a mirrored model, so that the mirror may move.
os.environ.update(ENSUE_MIRROR=str(plan.config["mirror"] or ""))

if workflow.is_main_process:
    print(*plan.announcements(), sep="\n", file=sys.stderr)

# More threads than the machine has make PyTorch many times slower.
if workflow.local_exec and (workflow.resource_settings.cores or 0) > cpu_count():
    workflow.register_resource("_cores", cpu_count())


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
    """What a run's kind of model asks of a job."""
    return lambda wildcards: run_of(wildcards).model.kind.get("job", {}).get(name, default)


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


def mark_unfinished_as_outdated():
    """Snakemake records a failed job as up to date, and would then call the old tables finished."""
    records = workflow.persistence
    for job in workflow.dag.needrun_jobs():
        for file in job.output:
            if not os.path.exists(file):
                record = records.metadata(file) or MetadataRecord(record_format_version=RECORD_FORMAT_VERSION)
                record.params = ["unfinished"]
                records._write_record(records._get_key(file), record)


onerror:
    mark_unfinished_as_outdated()
