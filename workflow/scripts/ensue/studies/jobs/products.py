"""The jobs that make tables, figures and rating sheets."""

from collections.abc import Callable, Iterator, Sequence

from ensue.records.jobs import CELLS, Job, Settings
from ensue.studies.audit import RUN_TABLES
from ensue.studies.plan import Plan
from ensue.studies.ratings import ANSWERS


def jobs(plan: Plan) -> Iterator[Job]:
    audit, generation = plan.audit, plan.generation
    for name, layout in plan.score_tables.items():
        predictions = [file for cell in layout["cells"] for file in cell["predictions"]]
        yield _product(plan, "score_table", name, predictions, {"layout": layout})
    for name, layout in plan.sample_tables.items():
        files = [row["file"] for row in layout["rows"] if row["file"]]
        yield _product(plan, "sample_table", name, files, {"layout": layout})
    for name, spec in plan.score_figures.items():
        cells = [f"results/{plan.preset}/{table}{CELLS}" for table in spec["tables"].values()]
        yield _product(plan, "score_figure", name, cells, {"spec": spec})
    for name, layout in plan.description.layouts.items():
        yield _product(plan, "describe", name, plan.description.inputs(name), {"layout": layout})
    for name, layout in generation.layouts.items():
        yield _product(plan, "show_endings", name, generation.shown_files(name), {"layout": layout})
    for name, layout in audit.of_datasets.items():
        yield _product(plan, "audit_datasets", name, audit.dataset_inputs(name), {"layout": layout})
    for name, layout in audit.comparisons.items():
        yield _product(plan, "compare_runs", name, audit.comparison_inputs(name), {"layout": layout})
    for name, layout in audit.of_runs.items():
        outputs = [file for end in RUN_TABLES for file in plan.files(name + end)]
        yield Job(
            "audit_runs", {"product": name}, {"files": audit.run_inputs(name)}, outputs, {"layout": layout}
        )
    for product, ends in plan.endings.items():
        for copy, source in plan.copies([product]).items():
            sources, outputs = ([f"results/{name}{end}" for end in ends] for name in (source, copy))
            yield Job("copy", {"name": copy}, {"files": sources}, outputs)


def rating_jobs(plan: Plan, is_coming: Callable[[str], bool]) -> Iterator[Job]:
    ratings = plan.ratings
    for page, evaluation in ratings.evaluations.items():
        inputs, settings = {"files": ratings.sheet_inputs(page)}, {"evaluation": evaluation}
        damage = next((f"{file} is gone" for file in ratings.lost_files(page)), "")
        yield Job("export_sheets", {"page": page}, inputs, [f"results/{page}.md"], settings, damage=damage)
    yield Job("collect_answers", {}, {}, [ANSWERS], late_settings=lambda: {"settings": ratings.reading()})
    for name in ratings.tables:
        settings = {"layout": ratings.layout(name, is_coming)}
        yield _product(plan, "rating_table", name, ratings.table_inputs(name, is_coming), settings)


def _product(plan: Plan, script: str, name: str, inputs: Sequence[str], settings: Settings) -> Job:
    return Job(script, {"product": name}, {"files": inputs}, plan.files(name), settings)
