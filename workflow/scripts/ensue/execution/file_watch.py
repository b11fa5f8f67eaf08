"""Noting which files a study's own scorer, sampler or metric opens, through Python's audit events."""

import os
import sys
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from ensue import registry
from ensue.execution.contents import content_of
from ensue.installation import PACKAGE
from ensue.records.digests import digest

ABSENT = "absent"
# Ensue's jobs write these folders. They need no watching, as a job declares its inputs from them.
_WORKING_FOLDERS = ("results", "logs", "edited", "resources/models", "resources/replies")
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_TOOL_FOLDERS = {".snakemake", ".git", ".cache"}
_SYSTEM_FOLDERS = ("/proc", "/sys", "/dev", "/etc")
_PYTHON = sysconfig.get_path("stdlib")
_EVENTS = {"open", "sqlite3.connect", "os.rename", "os.listdir", "os.scandir"}
_watches: list["FileWatch"] = []


def state_of(name: str) -> str:
    """A file's checksum or, for a name that ends in a slash, a digest of the names in that folder."""
    path = Path(name)
    if name.endswith("/") and path.is_dir():
        listed = {each.name for each in path.iterdir() if not each.name.startswith((".", "__pycache__"))}
        return f"names:{digest(sorted(listed.difference(_WORKING_FOLDERS)), 32)}"
    return (path.is_file() and content_of(name)) or ABSENT


def is_installed(file: str) -> bool:
    """Whether a file belongs to Python, to a library or to Ensue."""
    path = Path(file)
    if _LIBRARY_FOLDERS.intersection(path.parts):
        return True
    return path.is_relative_to(_PYTHON) or path.is_relative_to(PACKAGE)


class FileWatch:
    """Records each file's state when it is first opened, so that an edit during the job is noticed later.

    A file inside the study's folder is always recorded. One outside is recorded only if the study's own code
    opens it, and not a library.
    """

    def __init__(self) -> None:
        self.states: dict[str, str] = {}
        self.writable: set[str] = set()
        self.modules: set[str] = set()
        self._study, self._thread = Path.cwd(), threading.local()

    def name_of(self, file: str | Path) -> str | None:
        """Return the name under which a file is recorded, or None if the file is not the user's."""
        path = Path(os.path.abspath(file))  # noqa: PTH100
        others: list[Path | str] = [*(self._study / folder for folder in _WORKING_FOLDERS), *_SYSTEM_FOLDERS]
        others += filter(None, [os.getenv("HF_HOME")])
        if is_installed(str(path)) or any(map(path.is_relative_to, others)):
            return None
        if path.is_relative_to(self._study):
            path = path.relative_to(self._study)
        return None if _TOOL_FOLDERS.intersection(path.parts) else str(path)

    def add_module(self, file: str) -> None:
        _listen()
        self.modules.add(file)

    def hear(self, event: str, arguments: tuple[Any, ...], caller: FrameType) -> None:
        # Taking a checksum opens the file too, and that event must not be handled in turn.
        if self.modules and not getattr(self._thread, "is_busy", False):
            self._thread.is_busy = True
            try:
                self._note(event, arguments, caller)
            finally:
                self._thread.is_busy = False

    def _note(self, event: str, arguments: tuple[Any, ...], caller: FrameType) -> None:
        file = arguments[1] if event == "os.rename" else arguments[0]
        if isinstance(file, int) or not (name := self.name_of(os.fsdecode(file or "."))):
            return
        is_import = "importlib" in caller.f_code.co_filename
        is_listing = event in ("os.listdir", "os.scandir")
        if (is_listing or Path(name).is_absolute()) and not self._is_own(caller):
            return
        if is_listing:
            if not is_import:
                self._take_state(f"{name}/")
        elif "__pycache__" in Path(name).parts:
            # Python trusts cached bytecode by date and size, so it may be outdated. Refusing it here makes
            # Python read the source.
            if is_import and event == "open":
                raise FileNotFoundError(name)
        else:
            self._take_state(name)
            if name.endswith(".py"):
                self.modules.add(name)
            if event != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR):
                self.writable.add(name)

    def _take_state(self, name: str) -> None:
        if name not in self.states:
            # The code may have changed the working folder.
            ending = "/" if name.endswith("/") else ""
            self.states[name] = state_of(f"{self._study / name}{ending}")

    def _is_own(self, frame: FrameType | None) -> bool:
        """Whether the study's code made a call, by itself or through Python's own modules."""
        while frame and _is_pythons(frame.f_code.co_filename):
            frame = frame.f_back
        return frame is not None and self.name_of(frame.f_code.co_filename) in self.modules


@contextmanager
def watching() -> Iterator[FileWatch]:
    """Watch the files that are opened, starting when the first of the study's own modules is loaded."""
    watch, search_path = FileWatch(), list(sys.path)
    _watches.append(watch)
    registry.on_own_module.append(watch.add_module)
    try:
        yield watch
    finally:
        _watches.remove(watch)
        registry.on_own_module.remove(watch.add_module)
        if watch.modules:
            sys.path[:] = search_path
            _forget_modules(watch)


def _forget_modules(watch: FileWatch) -> None:
    """Unload the study's modules, so that a later job is seen to import them and no worker preloads them."""
    # Thousands of modules may be loaded, and comparing their files' names is far quicker than their paths.
    file_names = tuple(Path(file).name for file in watch.modules)
    for name, module in list(sys.modules.items()):
        attributes = getattr(module, "__dict__", {})
        file = attributes.get("__file__")
        if name == "__main__" or not isinstance(file, str) or not file.endswith(file_names):
            continue
        if watch.name_of(file) in watch.modules:
            del sys.modules[name]
            # A folder without __init__.py has no file, but holds its modules as attributes.
            package, _, last = name.rpartition(".")
            getattr(sys.modules.get(package), "__dict__", {}).pop(last, None)


def _is_pythons(file: str) -> bool:
    is_library = bool(_LIBRARY_FOLDERS.intersection(Path(file).parts))
    return file.startswith(("<frozen", _PYTHON)) and not is_library


@cache
def _listen() -> None:
    """Install the audit hook. Python cannot remove one, so a single hook serves all watches."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _EVENTS and _watches:
            _watches[-1].hear(event, arguments, sys._getframe().f_back or sys._getframe())

    sys.addaudithook(hook)
