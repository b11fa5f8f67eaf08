"""Parts that are added by one module: scorers, samplers and metrics."""

import ast
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module, invalidate_caches
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, Generic, TypeVar

from ensue.errors import EnsueError
from ensue.installation import PACKAGE

Traits = TypeVar("Traits")

# Each is told the file of a study's own module, before that runs.
on_own_module: list[Callable[[str], None]] = []


@dataclass(frozen=True, eq=False)
class Registry(Mapping[str, Traits], Generic[Traits]):
    """Each module's traits, by its name: the plain value that it assigns to `constant`.

    A module lies in Ensue's `package`, or in a folder of the same last name in the study, which comes
    first. Traits are read without importing it, so that planning does not wait for PyTorch.
    """

    package: str
    constant: str

    def __getitem__(self, name: str) -> Traits:
        traits: Traits | None = self._declared(name, self._own)
        if traits is None:
            traits = self._declared(name, self._bundled)
        if traits is None:
            raise KeyError(name)
        return traits

    def __iter__(self) -> Iterator[str]:
        # A module whose name starts with an underscore is not for users to choose.
        names = {file.stem for folder in (self._own, self._bundled) for file in folder.glob("[!_]*.py")}
        return filter(self.__contains__, sorted(names))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def own_files(self, name: str) -> list[str]:
        """The study's own module, if it is one. No stage's version speaks for it, so it is a job's input."""
        return [str(self._own / f"{name}.py")] if self._declared(name, self._own) is not None else []

    def is_bundled(self, name: str) -> bool:
        return self._declared(name, self._bundled) is not None

    def load(self, name: str) -> ModuleType:
        if name not in self:
            raise EnsueError(
                f"There is no {self._own}/{name}.py, in this folder or in this version of Ensue."
            )
        if not (files := self.own_files(name)):
            return import_module(f"{self.package}.{name}")
        for listener in on_own_module:
            listener(files[0])
        # It may import the modules beside it, and those of the study. They come last, and so hide no library.
        folders = map(str, [self._own.absolute(), Path.cwd()])
        sys.path += [folder for folder in folders if folder not in sys.path]
        invalidate_caches()
        spec = spec_from_file_location(f"{self._own}_{name}", files[0])
        assert spec
        module = sys.modules[spec.name] = module_from_spec(spec)
        # Python's cached bytecode goes by date and size, and could be of an earlier text.
        exec(compile(Path(files[0]).read_bytes(), files[0], "exec"), vars(module))
        return module

    @property
    def _own(self) -> Path:
        return Path(self.package.rpartition(".")[2])

    @property
    def _bundled(self) -> Path:
        return PACKAGE.joinpath(*self.package.split(".")[1:])

    def _declared(self, name: str, folder: Path) -> Any:
        file = folder / f"{name}.py"
        if not (isinstance(name, str) and name.isidentifier() and file.is_file()):
            return None
        try:
            return _constant(file.read_bytes(), self.constant)
        except SyntaxError as error:
            raise EnsueError(f"{file}, line {error.lineno}: {error.msg}.") from error
        except ValueError as error:
            raise EnsueError(
                f"{file}: write {self.constant} as a plain value, with no names or calls."
            ) from error


@cache
def _constant(source: bytes, name: str) -> Any:
    for node in ast.parse(source).body:
        match node:
            case ast.Assign([ast.Name(target)], value) | ast.AnnAssign(ast.Name(target), _, value):
                if target == name and value:
                    return ast.literal_eval(value)
    return None
