"""What a job asks of a cluster: its rule's resources, grown on each retry and fitted to the site."""

from collections.abc import Callable
from typing import Any

GROWING = ("mem_mb", "runtime")
# A site's setting for GPU jobs, and the resource of the SLURM plugin that it takes the place of.
FOR_GPU_JOBS = {
    "gpu_partition": "slurm_partition",
    "gpu_account": "slurm_account",
    "gpu_qos": "qos",
    "gpu_constraint": "constraint",
}
SITE_ONLY = (*FOR_GPU_JOBS, "gpu_gres", *(f"max_{name}" for name in GROWING))
FITTED = (*GROWING, *FOR_GPU_JOBS.values(), "gpu", "gpu_model", "gres")


def fitted(name: str, declared: Callable[[str], Any], attempt: int) -> Any:
    """`declared` gives a resource as the rule or the site set it, or None. None means not to ask for it."""
    value = declared(name)
    if name in GROWING:
        # A dry run cannot yet tell a size that depends on an input.
        if not isinstance(value, int):
            return value
        return min(value * attempt, declared(f"max_{name}") or value * attempt)
    gpus = declared("gpu")
    gres = gpus and declared("gpu_gres")
    if name == "gres":
        return ",".join(filter(None, [value, f"{gres}:{gpus}"])) if gres else value
    if name == "gpu":
        return None if gres else value
    if name == "gpu_model":
        return value if gpus and not gres else None
    setting = next(setting for setting, resource in FOR_GPU_JOBS.items() if resource == name)
    return (gpus and declared(setting)) or value
