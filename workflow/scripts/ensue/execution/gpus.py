"""Giving a job its GPU, and failing at once if there is none."""

import itertools
import logging
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from ensue.errors import EnsueError

logger = logging.getLogger(__name__)

LOCKS = Path(".snakemake/ensue")
SCHEDULER = "scheduler"


def gpu_variables(machine_gpus: int | None, is_submitted: bool, fallback: bool) -> dict[str, str]:
    """The environment that tells jobs who hands out GPUs: a cluster, `--resources gpu=N`, or nobody."""
    giver = SCHEDULER if is_submitted else "" if machine_gpus is None else str(machine_gpus)
    variables = {"ENSUE_GPUS": giver, "ENSUE_GPU_FALLBACK": "1" if fallback else ""}
    if giver.isdigit():
        # Or an import that asks for CUDA would fix the visible devices before the job has claimed one.
        variables["PYTORCH_NVML_BASED_CUDA_CHECK"] = "1"
    return variables


@contextmanager
def given_gpu(resources: Mapping[str, Any]) -> Iterator[None]:
    """Where nobody hands out GPUs, a job takes what it finds, the CPU included."""
    giver = os.getenv("ENSUE_GPUS", "")
    is_given = bool(giver and (resources.get("gpu") or "gpu" in resources.get("gres", "")))
    if giver.isdigit() and not is_given:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    with own_device(int(giver)) if giver.isdigit() and is_given else nullcontext():
        if is_given:
            _check_gpu()
        yield


@contextmanager
def own_device(count: int) -> Iterator[None]:
    """Show this process one device that no other job holds. The system frees a killed job's lock."""
    import fcntl

    listed = os.getenv("CUDA_VISIBLE_DEVICES")
    devices = [str(index) for index in range(count)] if listed is None else listed.split(",")[:count]
    LOCKS.mkdir(parents=True, exist_ok=True)
    for device in itertools.cycle(map(str.strip, devices)):
        with (LOCKS / f"gpu-{device.replace('/', '-')}.lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(0.1)
                continue
            os.environ["CUDA_VISIBLE_DEVICES"] = device
            logger.info("This job has GPU %s", device)
            yield
            return


def _check_gpu() -> None:
    import torch

    if torch.cuda.is_available():
        return
    if not os.getenv("ENSUE_GPU_FALLBACK"):
        raise EnsueError(
            f"This job was given a GPU, but PyTorch {torch.__version__} finds none "
            f"(CUDA_VISIBLE_DEVICES={os.getenv('CUDA_VISIBLE_DEVICES', 'unset')}). Check the driver, the "
            "partition and the number of GPUs, or add --config gpu_fallback=true to compute on the CPU."
        )
    logger.warning("This job was given a GPU and finds none. It uses the CPU, as `gpu_fallback` allows.")
