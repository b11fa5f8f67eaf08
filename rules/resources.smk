# Where each rule's jobs run, and with what.

import json
import os

from ensue.execution.cores import usable_cores
from ensue.execution.gpus import gpu_variables
from ensue.execution.resources import FITTED, GPU_REQUEST, SITE_ONLY, fitted, resources_in_use
from ensue.installation import release
from ensue.studies.estimate import streamed_corpora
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
# A corpus that lies on a server is read there too, as compute nodes may have no network.
IS_READ_LOCALLY = bool(streamed_corpora(catalogue))


# `replace_site_resources` overwrites the site's settings for a rule, so they are remembered here first.
site_resources_as_given = cache(site_resources)


def is_local(rule, stage):
    """Whether a rule's jobs stay on a cluster's login node."""
    node = declared(stage).node
    if node == "quick":
        return not site_resources_as_given(rule)
    return node == "login" or (stage == "read_corpus" and IS_READ_LOCALLY)


def planned_resources(rule, stage):
    if is_local(rule, stage):
        return LOCAL
    site = {*site_resources_as_given(rule), *site_resources_as_given(None)}
    uses_gpu = any(resources_under(PROFILE, job).get("gpu") for job in plan.jobs.of_stage(stage))
    names = resources_in_use(site, uses_gpu)
    resources = resource_functions(lambda wildcards: (rule, job_named(stage, wildcards)), names)
    replace_site_resources(rule, resources)
    return resources


def resource_functions(find, names=FITTED):
    """A function for each resource. `find` gives the rule and the planned job behind some wildcards."""

    def function_for(name):
        def value(wildcards, input, threads, attempt):
            return resource_value(name, *find(wildcards), wildcards, input, threads, attempt)

        return value

    names = list(names)
    if MACHINE_GPUS and SHARES > 1:
        names.append("gpu_shares")
    return {**dict.fromkeys(SITE_ONLY), **{name: function_for(name) for name in names}}


def resource_value(name, rule, job, wildcards, input, threads, attempt):
    """A planned job's resource, under the site's settings, grown with each attempt."""
    for_rule, defaults = site_resources_as_given(rule), site_resources_as_given(None)
    own = {"mem_mb": 2000, **resources_under(PROFILE, job)}

    def stated(name):
        """--set-resources comes first, then the job's own value, and then --default-resources."""
        if name in for_rule:
            return for_rule[name](wildcards, input, threads)
        if name not in own and name in defaults:
            return defaults[name](wildcards, input, threads)
        return own.get(name)

    card_mb = stated("gpu_mem_mb") or USUAL_CARD_MB
    if name in ("mem_mb", "gpu_shares", "nodes", *GPU_REQUEST):
        own.update(job_sizes().resources(job, own, card_mb))
    own["mem_mb"] += threads * own.get("mem_mb_per_thread", 0)
    if name == "gpu_shares":
        is_large = job_sizes().gpu_mb(job) > card_mb / SHARES
        return (stated("gpu") or 0) * (SHARES if is_large else gpu_shares(job, SHARES))
    return fitted(name, stated, attempt)


@cache
def job_sizes():
    return JobSizes(planned_jobs(), DownloadSizes(catalogue.bundle), plan.config["mirror"])


def planned_threads(stage):
    return lambda wildcards: threads_of(job_named(stage, wildcards))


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
