"""Keeps every released name importable from its old place, by the table in `aliases.toml`."""

import sys
import tomllib
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
MODULES: dict[str, str] = TABLE["modules"]
NAMES: dict[str, dict[str, str]] = TABLE["names"]


class _MovedModule(Loader):
    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MODULES[module.__name__])


class _WithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        names = NAMES[module.__name__]

        def old_name(name: str) -> Any:
            if name not in names:
                raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
            return resolve_name(names[name])

        vars(module)["__getattr__"] = old_name
        for old, new in names.items():
            owner, is_member, member = old.partition(".")
            if is_member:
                setattr(getattr(module, owner), member, property(attrgetter(new)))


class Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name in MODULES:
            return ModuleSpec(name, _MovedModule())
        if name in NAMES and (spec := PathFinder.find_spec(name, path)) and spec.origin:
            spec.loader = _WithOldNames(name, spec.origin)
            return spec
        return None
