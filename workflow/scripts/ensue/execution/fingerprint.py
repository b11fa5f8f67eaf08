"""A digest of a script's code, for the `params` of a rule that the plan does not know.

It is the same under every version of Python.
"""

import ast
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import yaml

from ensue.aliases import MODULES
from ensue.installation import PACKAGE, ROOT
from ensue.records.digests import digest

SCRIPTS = ROOT / "workflow" / "scripts"
# Logging and error display cannot change a result.
NEUTRAL = {"ensue.jobs", "ensue.errors"}


@cache
def fingerprint(*modules: str, root: Path = SCRIPTS) -> str:
    """Cover `modules`, the modules under `root` that they import, and the YAML files that they name.

    Comments, docstrings and layout do not count.
    """
    found: dict[str, str] = {}
    pending = list(modules)
    while pending:
        name = MODULES.get(pending[-1], pending.pop())
        if name not in found and name not in NEUTRAL and (file := _file(name, root)):
            found[name], imported = _read(file)
            package = name if file.name == "__init__.py" else name.rpartition(".")[0]
            pending += [resolve_name(each, package) for each in imported if package or each[0] != "."]
    return digest(found, 12)


@cache
def _file(module: str, root: Path) -> Path | None:
    # In a wheel, the package does not lie beside the scripts.
    is_ours = root == SCRIPTS and module.partition(".")[0] == "ensue"
    stem = (PACKAGE.parent if is_ours else root).joinpath(*module.split("."))
    return next(filter(Path.is_file, [stem.with_suffix(".py"), stem / "__init__.py"]), None)


@cache
def _read(file: Path) -> tuple[str, list[str]]:
    tree = ast.parse(file.read_bytes())
    for node in _statements(tree):
        if (
            isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
            and ast.get_docstring(node) is not None
        ):
            del node.body[0]
    code = _written(tree)
    data = [
        yaml.safe_load(path.read_bytes()) for path in sorted(file.parent.glob("*.yaml")) if path.name in code
    ]
    return digest([code, repr(data)], 16), list(_imports(tree))


def _written(node: object) -> str:
    """`ast.unparse` and `ast.dump` change with Python, which also adds empty fields and strings."""
    if isinstance(node, list):
        return f"[{','.join(map(_written, node))}]"
    if isinstance(node, ast.JoinedStr):
        return f"f{_written([part for part in node.values if getattr(part, 'value', None) != ''])}"
    if not isinstance(node, ast.AST):
        return ascii(node)
    parts = (f"{name}={_written(part)}" for name, part in ast.iter_fields(node) if part not in (None, []))
    return f"{type(node).__name__}({','.join(parts)})"


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            yield module
            yield from (f"{module}{'.' * bool(node.module)}{alias.name}" for alias in node.names)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """`ast.walk` would visit each expression too."""
    yield node
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(node, field, ()):
            yield from _statements(child)
