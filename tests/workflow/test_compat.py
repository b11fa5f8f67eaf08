"""Which releases of Snakemake rules/compat.smk works with.

To try another, install it, add it to RELEASES and to TESTED_WITH, and run the tests of this folder.
"""

import inspect
import re
import sys
import tomllib
from pkgutil import resolve_name

import pytest
import snakemake.api  # Its other modules import each other, and cannot be the first.
from packaging.requirements import Requirement

from toys import ROOT

pytestmark = pytest.mark.slow

RELEASES = ("9.27.0", "9.27.1", "9.27.2")
# What compat.smk replaces or overrides, with the first parameters that it passes on.
REPLACED = {
    "snakemake.dag:DAG.init": ["self", "progress"],
    "snakemake.dag:DAG.file2jobs": ["self", "targetfile", "wildcards_dict"],
    "snakemake.dag:DAG.reason": ["self", "job"],
    "snakemake.dag:DAG.incomplete_files": ["self"],
    "snakemake.dag:DAG.check_output_mtime": ["self", "job", "expanded_output"],
    "snakemake.dag:DAG.postprocess": ["self"],
    "snakemake.dag:DAG.ready_jobs.fget": ["self"],
    "snakemake.dag:DAG.register_running": ["self", "jobs"],
    "snakemake.dag:DAG.finish": ["self", "job"],
    "snakemake.jobs:Job.missing_output": ["self", "requested"],
    "snakemake.jobs:GroupJob.reset_params_and_resources": ["self"],
    "snakemake.persistence:PersistenceBase.all_outputfiles": ["self"],
    "snakemake.resources:GroupResources.basic_layered": ["toposorted_jobs", "constraints"],
    "snakemake.script:PythonScript.execute_script": ["self", "fname", "edit"],
    "snakemake_executor_plugin_slurm:query_job_status": ["command", "logger"],
    "snakemake_executor_plugin_slurm:Executor.report_job_error": ["self", "job_info"],
}
# The private attributes that it uses, and the class whose source must have them. An assignment to a name
# that Snakemake has dropped would go unnoticed.
PRIVATE = {
    "snakemake.dag:DAG": ["_reason", "_ready_jobs", "_group", "_len", "group_job_factory", "dag_processors"],
    "snakemake.dag:DAGProcessorBase": ["processed_jobs"],
    "snakemake.jobs:GroupJob": ["_resources"],
    "snakemake.jobs:Reason": ["updated_input", "params_changed", "input_changed", "code_changed"],
    "snakemake.scheduling.job_scheduler:JobScheduler": ["job_rate_limiter"],
}


def test_the_installed_release_is_a_tested_one_and_the_package_allows_just_their_series():
    assert snakemake.__version__ in RELEASES
    series = re.search(r'TESTED_WITH = "(.*)"', (ROOT / "rules/compat.smk").read_text())[1]
    assert all(release.startswith(f"{series}.") for release in RELEASES)
    needs = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    [allowed] = (need.specifier for need in needs if need.name == "snakemake")
    major, minor = map(int, series.split("."))
    neighbours = [f"{major}.{minor - 1}.0", f"{major}.{minor + 1}.0"]
    assert list(allowed.filter([*RELEASES, *neighbours])) == list(RELEASES)


@pytest.mark.parametrize(("name", "parameters"), REPLACED.items())
def test_snakemake_has_what_is_replaced(name, parameters):
    found = list(inspect.signature(resolve_name(name)).parameters)
    assert found[: len(parameters)] == parameters


@pytest.mark.parametrize(("name", "attributes"), PRIVATE.items())
def test_snakemake_has_the_private_attributes_that_are_used(name, attributes):
    source = inspect.getsource(resolve_name(name))
    assert [each for each in attributes if not re.search(rf"self\.{each}\b", source)] == []


def test_another_series_is_refused_by_name(project):
    pretend = "import snakemake, snakemake.cli; snakemake.__version__ = '9.99.0'; snakemake.cli.main()"
    output = project.run("--dry-run", program=[sys.executable, "-c", pretend], fails=True)
    assert "this is 9.99.0. Install it with: pip install 'snakemake==9.27.*'" in output
