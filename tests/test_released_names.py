"""Every name of the released package imports from its old place, and takes its old arguments."""

import ast
import inspect
from importlib import import_module
from pkgutil import resolve_name

import pytest

from ensue.aliases import MODULES, NAMES
from released import public_names, unpack

# Undocumented, and of use only to a mechanism that is gone.
REMOVED = set()
# Likewise undocumented: planners' own wiring, which now takes other arguments.
REWIRED = set()


def fault(module, name, node):
    try:
        found = resolve_name(f"{module}:{name}")
    except (ImportError, AttributeError):
        return "is gone"
    if isinstance(node, ast.FunctionDef) and inspect.isfunction(found):
        old = [each.arg for each in node.args.args]
        now = inspect.signature(found).parameters.values()
        added = [
            each for each in now if each.name not in {*old, *(each.arg for each in node.args.kwonlyargs)}
        ]
        needed = [each for each in added if each.default is each.empty and each.kind < each.VAR_POSITIONAL]
        if [each.name for each in now][: len(old)] != old or needed:
            return "takes other arguments"
    return None


def test_every_released_name_still_works(tmp_path):
    faults = {
        f"{module.removeprefix('ensue.')}:{name}": fault(module, name, node)
        for module, name, node in public_names(unpack(tmp_path / "released"))
    }
    expected = dict.fromkeys(REMOVED, "is gone") | dict.fromkeys(REWIRED, "takes other arguments")
    # The members of a class go with it.
    found = {name: why for name, why in faults.items() if why and name.rpartition(".")[0] not in REMOVED}
    assert found == expected, "Add what has moved to ensue/aliases.toml."


def test_an_alias_is_the_thing_itself():
    for old, new in MODULES.items():
        assert import_module(old) is import_module(new)
    for module, names in NAMES.items():
        assert all(
            resolve_name(f"{module}:{old}") is resolve_name(new) for old, new in names.items() if ":" in new
        )
    with pytest.raises(ImportError):
        from ensue.datasets.passages import nothing  # noqa: F401


def test_a_renamed_member_gives_the_new_ones_value(elsewhere):
    from toys import plan

    planned = plan(preset="demo")
    assert planned.catalogue.runs == planned.request.runs != {}
    assert planned.catalogue.datasets["id"].departure == "model-written demo stories"
