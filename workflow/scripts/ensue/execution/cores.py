"""How many cores this process can really use."""

import math
import os
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")


def usable_cores(cgroup: Path = CGROUP) -> int:
    """Count the cores, up to a container's quota, as a container shows all the cores of its host.

    joblib does the same, but is too slow to import while planning.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    files = [cgroup / name for name in ("cpu.max", "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")]
    match " ".join(file.read_text() for file in files if file.is_file()).split():
        case [quota, period] if quota.isdigit():
            return min(cores, math.ceil(int(quota) / int(period)))
    return cores
