"""The released commit, which later code must stay compatible with."""

import ast
import subprocess

import pytest

from toys import ROOT

RELEASED = "097f51b0ebed4f95460da1bda3d3c759d31937b7"


def unpack(folder):
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASED], capture_output=True)
    if archive.returncode:
        pytest.skip(f"this checkout lacks the commit {RELEASED}")
    folder.mkdir()
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder


def public_names(checkout):
    """Yield each module, each name that it defines, and the statement that defines it."""
    scripts = checkout / "workflow/scripts"
    for file in sorted(scripts.glob("ensue/**/*.py")):
        module = ".".join(file.relative_to(scripts).with_suffix("").parts).removesuffix(".__init__")
        for name, node in _defined(ast.parse(file.read_bytes()).body):
            yield module, name, node
            for member, inner in _defined(node.body if isinstance(node, ast.ClassDef) else []):
                if isinstance(inner, ast.FunctionDef):
                    yield module, f"{name}.{member}", inner


def _defined(statements):
    for node in statements:
        names = [node.name] if isinstance(node, ast.FunctionDef | ast.ClassDef) else []
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names = [each.id for target in targets for each in ast.walk(target) if isinstance(each, ast.Name)]
        yield from (
            (name, node) for name in names if name == "__init__" or (name[0] != "_" and name != "logger")
        )
