# Jobs that a cluster gets as one.

from snakemake.resources import GroupResources

sum_of_members = GroupResources.basic_layered


def site_limit(name):
    limit = workflow.resource_settings._parsed_default_resources.get(name)
    return limit.evaluate({}, input=[], attempt=1, threads=1, rulename="").value


def within_limits(toposorted_jobs, constraints, **others):
    """The plain sum may be more GPUs, memory or time than a job can have, so members take turns."""
    gpus = max(job.resources.get("gpu", 0) for level in toposorted_jobs for job in level)
    limits = {"gpu": gpus, "mem_mb": site_limit("max_mem_mb")}
    constraints = constraints.copy()
    constraints.update({name: limit for name, limit in limits.items() if limit})
    total = sum_of_members(toposorted_jobs, constraints, **others)
    if "runtime" in total and (longest := site_limit("max_runtime")):
        total["runtime"] = min(total["runtime"], longest)
    return total


if PROFILE == "slurm" and workflow.is_main_process:
    GroupResources.basic_layered = within_limits
