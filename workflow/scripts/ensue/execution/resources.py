"""What a job asks of a cluster: its rule's resources, grown on each retry and fitted to the site."""

import re
import shlex
from collections.abc import Callable, Iterable
from typing import Any

GROWING = ("mem_mb", "runtime")
# A site's setting for GPU jobs, and the resource of the SLURM plugin that it takes the place of.
FOR_GPU_JOBS = {
    "gpu_partition": "slurm_partition",
    "gpu_account": "slurm_account",
    "gpu_qos": "qos",
    "gpu_constraint": "constraint",
}
SITE_ONLY = (*FOR_GPU_JOBS, "gpu_gres", "gpu_mem_mb", *(f"max_{name}" for name in GROWING))
GPU_REQUEST = ("gpu", "gpu_model", "gres", "slurm_extra")
FITTED = (*GROWING, *FOR_GPU_JOBS.values(), *GPU_REQUEST, "nodes")


def resources_in_use(stated_by_site: Iterable[str], uses_gpu: bool) -> tuple[str, ...]:
    """Those that a rule's jobs may ask for. Each takes Snakemake time for every job, even if it is None."""
    if {*FITTED, *SITE_ONLY}.difference(GROWING).intersection(stated_by_site):
        return FITTED
    return (*GROWING, "gpu", "nodes") if uses_gpu else GROWING


def fitted(name: str, declared: Callable[[str], Any], attempt: int) -> Any:
    """Return how much of the resource `name` a job asks for, or None if it does not ask for it.

    `declared` looks up a resource as the rule or the site set it, and gives None if neither did.
    """
    value = declared(name)
    if name in GROWING:
        # A dry run cannot yet tell a size that depends on an input.
        if not isinstance(value, int):
            return value
        return min(value * attempt, declared(f"max_{name}") or value * attempt)
    gpus = declared("gpu")
    if name == "nodes":
        # SLURM would otherwise be free to give a job its cards on several nodes.
        return 1 if gpus and gpus > 1 else value
    if name in GPU_REQUEST:
        return _gpu_request(gpus, declared).get(name)
    setting = next(setting for setting, resource in FOR_GPU_JOBS.items() if resource == name)
    if gpus and declared(setting):
        return declared(setting)
    return value


def _gpu_request(gpus: int | None, declared: Callable[[str], Any]) -> dict[str, Any]:
    others = {name: declared(name) for name in ("gres", "slurm_extra")}
    if not gpus:
        return others
    gres, model = declared("gpu_gres"), declared("gpu_model")
    if gres:
        name, _, card = gres.partition(":")
    else:
        name, card = "gpu", model or ""
    # The plugin refuses a second GRES, and a card's name such as a100-80gb. SLURM's own flag avoids both.
    if name == "gpu" and ((gres and others["gres"]) or not re.fullmatch(r"[\w.]*", card, re.ASCII)):
        cards = f"{card}:{gpus}" if card else str(gpus)
        flag = shlex.quote(f"--gpus-per-node={cards}")
        return others | {"slurm_extra": " ".join(filter(None, [others["slurm_extra"], flag]))}
    if gres:
        return others | {"gres": ",".join(filter(None, [others["gres"], f"{gres}:{gpus}"]))}
    return others | {"gpu": gpus, "gpu_model": model}
