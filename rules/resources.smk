# Where each rule's jobs run, and with what.

import json
import os
from types import SimpleNamespace

from ensue.execution.cores import usable_cores
from ensue.execution.gpus import gpu_variables
from ensue.execution.resources import FITTED, GPU_REQUEST, SITE_ONLY, fitted
from ensue.installation import release
from ensue.studies.job_sizes import USUAL_CARD_MB, JobSizes
from ensue.studies.resources import DownloadSizes, gpu_shares, resources_under

# More threads than the machine has make PyTorch many times slower.
CORES = usable_cores()
if IS_SUBMITTED:
    # A submitted job works out its threads again, and some clusters show it the whole node.
    CORES = min(CORES, int(os.getenv("SLURM_CPUS_PER_TASK", CORES)))
if not (PROFILE == "slurm" and IS_MAIN_PROCESS):
    limit_cores(CORES)
SHARES = plan.config["jobs_per_gpu"]
MACHINE_GPUS = None if PROFILE == "slurm" else given_gpus(1 if PROFILE == "gpu" else None, SHARES)

# Jobs look here for a mirrored model, so that the mirror may move.
os.environ.update(ENSUE_MIRROR=str(plan.config["mirror"] or ""))
os.environ.update(ENSUE_CONTACT=plan.config["contact"] or os.getenv("ENSUE_CONTACT", ""))
os.environ.update(ENSUE_EXACT_CPU="1" if catalogue.exact_on_cpu else "")
if IS_MAIN_PROCESS or IS_SUBMITTED:
    os.environ.update(gpu_variables(MACHINE_GPUS, IS_SUBMITTED, plan.config["gpu_fallback"]))
if IS_MAIN_PROCESS:
    os.environ.update(ENSUE_RELEASE=json.dumps(release()), ENSUE_JOBS_PER_GPU=str(SHARES))
if IS_SUBMITTED:
    os.environ.setdefault("HF_HUB_OFFLINE", "1")

# The resources of a job that takes seconds or needs the network, and so stays on a cluster's login node.
LOCAL = {**dict.fromkeys(SITE_ONLY), "local_jobs": 1}
# Compute nodes may have no network.
IS_READ_LOCALLY = bool(streamed_corpora(catalogue))


# Before `keep_fitting` has replaced them.
as_given = cache(site_resources)


def is_local(rule):
    """A quick rule is submitted after all if the site gives it a resource."""
    return not site_resources(rule)


def quick(rule):
    return LOCAL if is_local(rule) else submitted(rule, is_planned=False)


def submitted(rule, script=None, is_planned=True):
    def job_of(wildcards):
        return job_named(script or rule, wildcards) if is_planned else None

    as_given(rule)
    return keep_fitting(rule, resources_of(lambda wildcards: (rule, job_of(wildcards))))


def resources_of(find):
    """`find` gives the rule and the planned job behind some wildcards."""

    def resource(name):
        return lambda wildcards, input, threads, attempt: asked(
            name, *find(wildcards), wildcards, input, threads, attempt
        )

    names = [*FITTED, *["gpu_shares"] * bool(MACHINE_GPUS and SHARES > 1)]
    return {**dict.fromkeys(SITE_ONLY), **{name: resource(name) for name in names}}


def asked(name, rule, job, wildcards, input, threads, attempt):
    """A planned job's resource, under the site's settings, grown with each attempt."""
    chosen, defaults = as_given(rule), as_given(None)
    own = dict(resources_under(PROFILE, job)) if job else {"mem_mb": 2000}

    def declared(name):
        site = chosen.get(name) or (name not in own and defaults.get(name))
        return site(wildcards, input, threads) if site else own.get(name)

    card_mb = declared("gpu_mem_mb") or USUAL_CARD_MB
    if job and name in ("mem_mb", "gpu_shares", "nodes", *GPU_REQUEST):
        own.update(job_sizes().resources(job, own, card_mb))
    own["mem_mb"] += threads * own.get("mem_mb_per_thread", 0)
    if name == "gpu_shares":
        is_large = job and job_sizes().gpu_mb(job) > card_mb / SHARES
        return (declared("gpu") or 0) * (SHARES if is_large else gpu_shares(job, SHARES))
    return fitted(name, declared, attempt)


@cache
def job_sizes():
    return JobSizes(planned_jobs(), DownloadSizes(catalogue.bundle), plan.config["mirror"])


def planned_threads(script):
    return lambda wildcards: threads_of(job_named(script, wildcards))


def threads_of(job):
    """Leave cores for each job that the machine's GPUs run at once."""
    own = resources_under(PROFILE, job)
    if own.get("gpu") and MACHINE_GPUS and HAS_CORES:
        at_once = MACHINE_GPUS * SHARES // gpu_shares(job, SHARES)
        return min(own["threads"], max(1, workflow.cores // at_once))
    return own.get("threads", 1)


def group_of_run(wildcards):
    """Predictions take seconds, so a cluster gets them with their training. Light models go many at a time."""
    kind = plan.request.runs[wildcards.run].model.kind
    if PROFILE == "slurm" and not kind.get("network"):
        return "run" if "job" in kind else "quick"


def uses_network(job):
    return plan.request.runs[job.wildcards["run"]].model.kind.get("network")


def same_submission(wildcards):
    """The run's predictions that share this cluster job."""
    members = (planned_jobs().named("predict", each) for each in submitted_wildcards())
    own = [job.outputs[0] for job in members if job and job.wildcards["run"] == wildcards.run]
    return SimpleNamespace(predictions=own)
