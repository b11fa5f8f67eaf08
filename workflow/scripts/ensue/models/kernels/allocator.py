"""Having glibc keep freed memory. That cannot be undone, so only a process of Ensue's own does it."""

import ctypes
import platform
from functools import cache

# The numbers by which glibc's `mallopt` knows its settings.
M_TRIM_THRESHOLD, M_TOP_PAD, M_MMAP_THRESHOLD = -1, -2, -3
MEGABYTE = 2**20

_is_own_process = False


def allow_allocator_tuning() -> None:
    """A job or a command calls this. A function that runs in a user's process must not."""
    global _is_own_process
    _is_own_process = True


def keep_freed_memory() -> None:
    """glibc would hand each layer's tensors back to the system, which clears them for the next layer."""
    if _is_own_process:
        _tune_glibc()


@cache
def _tune_glibc() -> None:
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_THRESHOLD, 32 * MEGABYTE)
        mallopt(M_TOP_PAD, 64 * MEGABYTE)
        mallopt(M_TRIM_THRESHOLD, 128 * MEGABYTE)
