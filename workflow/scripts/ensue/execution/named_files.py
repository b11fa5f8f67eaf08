"""The files that a study's own code names, found by reading its source.

Watching the code is not enough. Python raises no event when a compiled library or another program opens a
file, nor when code checks that a file exists.
"""

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

_FILE_NAME = re.compile(r"[\w ./-]*\w\.[a-z][a-z0-9]{1,11}")
_LONGEST_PATH = 250


def named_files(modules: Iterable[Path], settings: Any) -> set[Path]:
    """Return the files that strings in the code or settings name, and missing ones that look like files."""
    return {path for text, path in _places(modules, settings) if _is_file(path, text)}


def names_anything(module: Path, settings: Any) -> Path | None:
    """Return any other file or folder that a module imports or names, or None if there is none."""
    for imported in _imported(module):
        return imported
    for text, path in _places([module], settings):
        is_path = "/" in text and path.parent.is_dir() and path.parent not in (Path(), module.parent)
        if path != module and (path.exists() or is_path):
            return path
    return None


def imported_modules(modules: Iterable[Path]) -> list[Path]:
    """Return `modules` and all the study's modules that they import. Of a package, all files count."""
    found = list(modules)
    for module in found:
        for place in _imported(module):
            files = sorted(place.rglob("*.py")) if place.is_dir() else [place]
            found += [file for file in files if file not in found]
    return found


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from texts_in(list(value.values()))
    elif isinstance(value, Collection) and not isinstance(value, bytes):
        for part in value:
            yield from texts_in(part)


def _places(modules: Iterable[Path], settings: Any) -> Iterator[tuple[str, Path]]:
    """Yield each string with the paths that it may mean: relative to the study, or to its module."""
    texts = [(Path(), text) for text in texts_in(settings)]
    for module in modules:
        for node in _nodes(module):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                texts += [(Path(), node.value), (module.parent, node.value)]
    for folder, text in texts:
        if (
            len(text.encode(errors="replace")) <= _LONGEST_PATH
            and text.isprintable()
            and re.search(r"\w", text)
        ):
            yield text, folder / text


def _is_file(path: Path, text: str) -> bool:
    try:
        return path.is_file() or (not path.exists() and bool(_FILE_NAME.fullmatch(text)))
    except OSError:
        return False


def _imported(module: Path) -> Iterator[Path]:
    for node in _nodes(module):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [node.module or alias.name for alias in node.names]
        else:
            continue
        for name in names:
            top = name.partition(".")[0]
            places = (folder / file for folder in (Path(), module.parent) for file in (top, f"{top}.py"))
            yield from filter(Path.exists, places)


def _nodes(module: Path) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(module.read_bytes())))
    except (OSError, SyntaxError, ValueError):
        return []
