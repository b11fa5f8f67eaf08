# What a call asks for, as the report sees it.

from snakemake.io import is_callable

from ensue.studies.report import Report


def planned_report():
    """The report of this call's targets. A rule among them stands for the files that it names."""
    files = []
    for target in workflow.dag_settings.targets or [workflow.default_target]:
        files += workflow.get_rule(target).input if workflow.is_rule(target) else [target]
    return Report(plan, [str(file) for file in files if not is_callable(file)])
