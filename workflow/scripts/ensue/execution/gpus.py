"""Giving a job its GPU, and failing at once if there is none."""

import itertools
import logging
import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from ensue.errors import EnsueError

logger = logging.getLogger(__name__)

LOCKS = Path(".snakemake/ensue")
SCHEDULER = "scheduler"


def gpu_variables(machine_gpus: int | None, is_submitted: bool, fallback: bool) -> dict[str, str]:
    """The environment that tells jobs who hands out GPUs: a cluster, `--resources gpu=N`, or nobody."""
    if is_submitted:
        giver = SCHEDULER
    elif machine_gpus is not None:
        giver = str(machine_gpus)
    else:
        giver = ""
    variables = {"ENSUE_GPUS": giver, "ENSUE_GPU_FALLBACK": "1" if fallback else ""}
    # transformers would fetch compiled kernels from the Hub for any model on a GPU, a user's own scorer too.
    variables["USE_HUB_KERNELS"] = "0"
    if giver.isdigit():
        # Without this, an import that checks for CUDA would fix the visible devices before the job has
        # claimed one.
        variables["PYTORCH_NVML_BASED_CUDA_CHECK"] = "1"
    return variables


def gpu_count(resources: Mapping[str, Any]) -> int:
    """Count the GPUs that a job asks for. Some sites write `gres=gpu:a100:2` in place of `gpu=2`."""
    in_gres = re.search(r"(?:^|,)gpu(?::[^,]*?)??(?::(\d+))?(?:,|$)", resources.get("gres") or "")
    in_flag = re.search(r"--gpus-per-node=(?:\S*:)?(\d+)", resources.get("slurm_extra") or "")
    if resources.get("gpu"):
        return int(resources["gpu"])
    if in_gres:
        return int(in_gres[1] or 1)
    return int(in_flag[1]) if in_flag else 0


@contextmanager
def given_gpu(resources: Mapping[str, Any]) -> Iterator[None]:
    """Give a job the GPUs that it asks for. If none are handed out, it uses whatever device it finds."""
    giver = os.getenv("ENSUE_GPUS", "")
    wanted = gpu_count(resources) if giver else 0
    if giver.isdigit() and not wanted:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    shares, is_small = int(os.getenv("ENSUE_JOBS_PER_GPU", "1")), resources.get("gpu_shares") == 1
    with own_device(int(giver), wanted, shares, is_small) if giver.isdigit() and wanted else nullcontext():
        if wanted:
            _check_gpu()
        yield


@contextmanager
def own_device(count: int, wanted: int = 1, shares: int = 1, is_small: bool = False) -> Iterator[None]:
    """Wait until `wanted` devices are free, lock them, and make only those visible to this process.

    Each device has `shares` locks. A small job takes one of them, and any other job takes all. The system
    releases the locks of a job that is killed.
    """
    listed = os.getenv("CUDA_VISIBLE_DEVICES")
    devices = [str(index) for index in range(count)] if listed is None else listed.split(",")[:count]
    # Small jobs spread over the devices before any two share one.
    choices = [[share] for share in range(shares)] if is_small else [list(range(shares))]
    LOCKS.mkdir(parents=True, exist_ok=True)
    while True:
        # A job takes all of its devices or none, so that two jobs never each hold half of what they need.
        with ExitStack() as locks:
            free = (each for own in choices for each in map(str.strip, devices) if _lock(each, own, locks))
            held = list(itertools.islice(free, wanted))
            if len(held) == min(wanted, len(devices)):
                os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(held)
                logger.info("This job has GPU %s", ", ".join(held))
                yield
                return
        time.sleep(0.1)


def _lock(device: str, shares: list[int], locks: ExitStack) -> bool:
    import fcntl

    with ExitStack() as own:
        for share in shares:
            file = own.enter_context((LOCKS / f"gpu-{device.replace('/', '-')}-{share}.lock").open("w"))
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
        locks.enter_context(own.pop_all())
    return True


def _check_gpu() -> None:
    import torch

    if torch.cuda.is_available():
        try:
            torch.ones(1, device="cuda").add_(1).item()
        except RuntimeError as error:
            raise EnsueError(
                f"PyTorch {torch.__version__} sees a GPU but cannot compute on it: {error}\n"
                "Install the build of this version that suits the card and its driver."
            ) from error
        return
    if not os.getenv("ENSUE_GPU_FALLBACK"):
        raise EnsueError(
            f"This job was given a GPU, but PyTorch {torch.__version__} finds none "
            f"(CUDA_VISIBLE_DEVICES={os.getenv('CUDA_VISIBLE_DEVICES', 'unset')}). Check the driver, the "
            "partition and the number of GPUs, or add --config gpu_fallback=true to compute on the CPU."
        )
    logger.warning("This job was given a GPU and finds none. It uses the CPU, as `gpu_fallback` allows.")
