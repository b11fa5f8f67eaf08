"""The modules that a job needs, so that they can be loaded before it starts."""

import ast
import inspect
from functools import cache

from ensue.records.stages import declared


@cache
def imports_of(stage: str) -> tuple[str, ...]:
    """The modules that a stage's function always imports. One under an `if` is not among them."""
    function = declared(stage).function
    assert function
    [definition] = ast.parse(inspect.getsource(function)).body
    assert isinstance(definition, ast.FunctionDef)
    return tuple(each.module for each in definition.body if isinstance(each, ast.ImportFrom) and each.module)
