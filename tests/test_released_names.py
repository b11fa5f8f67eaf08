"""Every name of the released package imports from its old place, and takes its old arguments."""

import ast
import inspect
from importlib import import_module
from pkgutil import resolve_name

import pytest

from ensue.aliases import MODULES, NAMES
from released import public_names, unpack

# Undocumented, and of use only to a mechanism that is gone.
REMOVED = {
    # Results were judged by sizes, dates and Snakemake's metadata.
    *(f"execution.provenance:{name}" for name in ("NOTES", "RECORD", "WHOLE_FILE_BYTES", "END_BYTES")),
    *(f"execution.provenance:{name}" for name in ("forget", "recorded_inputs", "changed_inputs")),
    *(f"studies.stamps:{name}" for name in ("MADE_BY_JOBS", "END_BYTES", "content_stamp")),
    *("ratings.store:Store.stamp", "studies.taggers:TaggerRun.module"),
    # Generators summed their gradients by hand.
    *("models.generation.team:PATIENCE", "models.generation.team:Team"),
    # Downloads had a client of their own.
    *("sources.download:TIMEOUT_SECONDS", "sources.download:HEADERS"),
    # Planners wrote into the catalogue.
    *(f"studies.catalogue:Catalogue.{name}" for name in ("enter", "need", "encoders", "files_of_part")),
    *("studies.catalogue:Catalogue.files_encoded_together", "studies.sources:Sources.add"),
    *("studies.generators:GeneratorRun.model", "studies.generators:GeneratorRun.previous"),
    *("studies.parts:skipped", "studies.rated_parts:analysis_parts", "studies.tables:plan_score_table"),
    # `estimate` built a second DAG.
    "studies.estimate:PlannedJob",
}
# Likewise undocumented: the wiring of those mechanisms, which now takes other arguments.
REWIRED = {
    *("models.generation.training:Training.__init__", "models.generation.training:Training.run"),
    *("studies.audit:Audit.__init__", "studies.corpora:Corpora.__init__", "studies.estimate:estimate"),
    *("studies.generators:leak_checks", "studies.parts:part", "models.objective:summed_loss"),
}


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
