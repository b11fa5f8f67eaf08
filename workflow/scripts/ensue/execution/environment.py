"""The code, libraries and device that a job has used."""

import json
import os
import platform
import re
import sys
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from ensue.installation import release
from ensue.records.digests import digest, file_digest


def environment() -> dict[str, Any]:
    # The main process finds the release and passes it on, since a compute node may lack git.
    known = os.getenv("ENSUE_RELEASE")
    return {
        "ensue": json.loads(known) if known else release(),
        "python": platform.python_version(),
        "device": device(),
        "auto_precision": auto_precision(),
        "libraries": libraries(),
    }


def loaded_source() -> str:
    """A digest of the package's modules that this process has imported, in whatever way."""
    # Other packages' modules are not touched, as some of them import more when asked for an attribute.
    ours = {name: module for name, module in list(sys.modules.items()) if name.startswith("ensue.")}
    files = {name: getattr(module, "__file__", None) for name, module in ours.items()}
    return digest({name: _source_digest(file) for name, file in files.items() if file}, 12)


@cache
def _source_digest(file: str) -> str:
    """A module that is loaded stays as it is, whatever happens to its file."""
    return file_digest(file)


def device() -> str:
    torch, hardware = sys.modules.get("torch"), sys.modules.get("ensue.models.hardware")
    if torch and torch.cuda.is_initialized() and (not hardware or hardware.device().type == "cuda"):
        return f"cuda: {torch.cuda.get_device_name()}"
    return _cpu()


@cache
def _cpu() -> str:
    details = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", details.read_text()) if details.is_file() else None
    return f"cpu: {model[1] if model else platform.machine()}"


def auto_precision() -> str | None:
    """What `precision: auto` meant, if the job had that setting."""
    hardware = sys.modules.get("ensue.models.hardware")
    return next(iter(hardware.automatic_choices), None) if hardware else None


def forget_auto_precision() -> None:
    """One process may run several jobs, and a job's record must not show an earlier job's choice."""
    if hardware := sys.modules.get("ensue.models.hardware"):
        hardware.automatic_choices.clear()


def libraries() -> dict[str, str]:
    """The version of each library that is loaded, by the name under which it is imported."""
    names = {name.partition(".")[0] for name in list(sys.modules)} - {*sys.stdlib_module_names, "ensue"}
    versions = {name: _version(name) for name in sorted(names) if name and not name.startswith("_")}
    return {name: version for name, version in versions.items() if version}


def _version(name: str) -> str | None:
    stated = getattr(sys.modules.get(name), "__dict__", {}).get("__version__")
    if isinstance(stated, str):
        return str(stated)
    return _installed_version(name)


@cache
def _installed_version(name: str) -> str | None:
    return next((each.version for each in metadata.distributions(name=name)), None)
