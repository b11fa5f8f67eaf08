# Where the jobs of all rules run, and with what. This comes last, so that it sees them all.

import json
import os

from ensue.execution.cores import usable_cores
from ensue.execution.gpus import gpu_variables
from ensue.execution.resources import FITTED, SITE_ONLY, fitted
from ensue.installation import release

IS_LOGIN_NODE = PROFILE == "slurm" and workflow.is_main_process

# More threads than the machine has make PyTorch many times slower.
CORES = usable_cores()
if workflow.remote_exec:
    # A submitted job works out its threads again, and some clusters show it the whole node.
    CORES = min(CORES, int(os.getenv("SLURM_CPUS_PER_TASK", CORES)))
if not IS_LOGIN_NODE and (workflow.resource_settings.cores or 0) > CORES:
    workflow.register_resource("_cores", CORES)

# Any --resources on the command line replaces all of a profile's.
if PROFILE == "gpu" and "gpu" not in workflow.global_resources:
    workflow.register_resource("gpu", 1)
MACHINE_GPUS = None if PROFILE == "slurm" else workflow.global_resources.get("gpu").value

# Jobs look here for a mirrored model, so that the mirror may move.
os.environ.update(ENSUE_MIRROR=str(plan.config["mirror"] or ""))
os.environ.update(ENSUE_EXACT_CPU="1" if catalogue.preset.get("exact_on_cpu") else "")
if not workflow.subprocess_exec:
    os.environ.update(gpu_variables(MACHINE_GPUS, workflow.remote_exec, plan.config["gpu_fallback"]))
if workflow.is_main_process:
    os.environ.update(ENSUE_RELEASE=json.dumps(release()))
if workflow.remote_exec:
    os.environ.setdefault("HF_HUB_OFFLINE", "1")


def is_submitted(each):
    """What declares no resources takes seconds, and what writes to resources/ needs the network."""
    is_heavy = each.ruleinfo.resources or each.name in workflow.resource_settings.overwrite_resources
    is_fetching = any(file.startswith("resources/") for file in each.output)
    return bool(is_heavy) and not is_fetching and not each.ruleinfo.localrule


def fit_resources(each):
    """Grow memory and time with each attempt, and apply the site's settings."""
    own = dict(each.resources.items())

    def declared(wildcards, given):
        first = {**given, "attempt": 1}
        return lambda name: own[name].evaluate(wildcards, **first).value if name in own else None

    def fitting(name):
        return lambda wildcards, **given: fitted(name, declared(wildcards, given), given["attempt"])

    def threads(wildcards, **given):
        """Leave cores for a job on each of the machine's GPUs."""
        wanted = declared(wildcards, given)("_cores")
        on_gpu = declared(wildcards, {**given, "threads": wanted})("gpu")
        return min(wanted, max(1, workflow.cores // MACHINE_GPUS)) if on_gpu else wanted

    for name in FITTED:
        each.resources[name] = fitting(name)
    if MACHINE_GPUS and workflow.resource_settings.cores:
        each.resources["_cores"] = threads


for each in [each for each in workflow.rules if each.module_globals is globals()]:
    if is_submitted(each):
        fit_resources(each)
    else:
        workflow.localrules(each.name)
        if "local_jobs" in workflow.global_resources:
            each.resources["local_jobs"] = 1
    for name in SITE_ONLY:
        each.resources[name] = None
