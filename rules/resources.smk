# Where each rule's jobs run, and with what.

import json
import os
from types import SimpleNamespace

from ensue.execution.cores import usable_cores
from ensue.execution.gpus import gpu_variables
from ensue.execution.resources import FITTED, SITE_ONLY, fitted
from ensue.installation import release
from ensue.studies.resources import resources_under

# More threads than the machine has make PyTorch many times slower.
CORES = usable_cores()
if IS_SUBMITTED:
    # A submitted job works out its threads again, and some clusters show it the whole node.
    CORES = min(CORES, int(os.getenv("SLURM_CPUS_PER_TASK", CORES)))
if not (PROFILE == "slurm" and IS_MAIN_PROCESS):
    limit_cores(CORES)
MACHINE_GPUS = None if PROFILE == "slurm" else given_gpus(1 if PROFILE == "gpu" else None)

# Jobs look here for a mirrored model, so that the mirror may move.
os.environ.update(ENSUE_MIRROR=str(plan.config["mirror"] or ""))
os.environ.update(ENSUE_CONTACT=plan.config["contact"] or os.getenv("ENSUE_CONTACT", ""))
os.environ.update(ENSUE_EXACT_CPU="1" if catalogue.exact_on_cpu else "")
if IS_MAIN_PROCESS or IS_SUBMITTED:
    os.environ.update(gpu_variables(MACHINE_GPUS, IS_SUBMITTED, plan.config["gpu_fallback"]))
if IS_MAIN_PROCESS:
    os.environ.update(ENSUE_RELEASE=json.dumps(release()))
if IS_SUBMITTED:
    os.environ.setdefault("HF_HUB_OFFLINE", "1")

# The resources of a job that takes seconds or needs the network, and so stays on a cluster's login node.
LOCAL = {**dict.fromkeys(SITE_ONLY), "local_jobs": 1}
# Compute nodes may have no network.
IS_READ_LOCALLY = bool(streamed_corpora(catalogue))


def is_local(rule):
    """A quick rule is submitted after all if the site gives it a resource."""
    return not site_resources(rule)


def quick(rule):
    return LOCAL if is_local(rule) else submitted(rule, is_planned=False)


def submitted(rule, script=None, is_planned=True):
    """The planned job's resources, under the site's settings, grown with each attempt."""
    chosen, defaults = site_resources(rule), site_resources()

    def fitting(name):
        def resource(wildcards, input, threads, attempt):
            own = (
                dict(resources_under(PROFILE, job_named(script or rule, wildcards)))
                if is_planned
                else {"mem_mb": 2000}
            )
            own["mem_mb"] += threads * own.get("mem_mb_per_thread", 0)

            def declared(name):
                site = chosen.get(name) or (name not in own and defaults.get(name))
                return site(wildcards, input, threads) if site else own.get(name)

            return fitted(name, declared, attempt)

        return resource

    return keep_fitting(rule, {**dict.fromkeys(SITE_ONLY), **{name: fitting(name) for name in FITTED}})


def planned_threads(script):
    def threads(wildcards):
        """Leave cores for a job on each of the machine's GPUs."""
        own = resources_under(PROFILE, job_named(script, wildcards))
        if own.get("gpu") and MACHINE_GPUS and HAS_CORES:
            return min(own["threads"], max(1, workflow.cores // MACHINE_GPUS))
        return own.get("threads", 1)

    return threads


def group_of_run(wildcards):
    """Predictions take seconds, so a cluster gets them with their training. Light models go many at a time."""
    if PROFILE == "slurm":
        return "run" if "job" in plan.request.runs[wildcards.run].model.kind else "quick"


def same_submission(wildcards):
    """The run's predictions that share this cluster job."""
    members = (planned_jobs().named("predict", each) for each in submitted_wildcards())
    own = [job.outputs[0] for job in members if job and job.wildcards["run"] == wildcards.run]
    return SimpleNamespace(predictions=own)
