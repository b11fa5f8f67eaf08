import re
import subprocess
import sys

import pytest

import stage_study
from ensue.execution.imports import imports_of
from ensue.records.jobs import Job, Jobs, JobSpec
from ensue.records.stages import TABLE, Version, declared, declared_stages, stage
from ensue.studies.report import all_jobs
from ensue.studies.rules import rules_for
from toys import ROOT, plan


@pytest.mark.parametrize("version", [{}, {"version": None}, {"version": 1}])
def test_a_stage_without_a_version_is_an_error(version):
    with pytest.raises(TypeError, match="version"):
        stage(outputs=["results/count.txt"], **version)(print)


def test_a_job_of_an_undeclared_stage_is_an_error():
    with pytest.raises(LookupError, match="count is not declared"):
        Job("count", {}, {}, ["results/count.txt"])


def test_an_undeclared_input_or_output_is_an_error(elsewhere):
    job = Job("cite", {"name": "table"}, {}, ["results/table.ris"])
    with pytest.raises(LookupError, match="declares no input files"):
        job.paths("files")
    with pytest.raises(ValueError, match=r"makes \['results/table.ris'\]"):
        rules_for(plan(preset="demo"), Jobs([job]))


@pytest.mark.parametrize("config", [{}, {"preset": "paper", "origin": "raw"}, "every stage"])
def test_every_planned_job_has_the_files_that_its_stage_declares(elsewhere, config):
    if config == "every stage":
        stage_study.write_inputs()
        config = stage_study.CONFIG
    planned = plan(**config)
    jobs = all_jobs(planned, [])
    assert rules_for(planned, jobs)
    given = {(job.stage, name) for job in jobs for name in job.inputs}
    assert [(name, files) for name, files in given if files not in declared(name).inputs] == []


def test_a_declared_table_has_a_short_name_and_is_built_only_when_asked_for(elsewhere, monkeypatch):
    @stage(version=Version(1), outputs=TABLE, jobs=lambda plan: [JobSpec({"product": "id/sizes"})])
    def sizes(job):
        """Only its plan is looked at."""

    monkeypatch.setitem(declared_stages(), "sizes", sizes)
    planned = plan(preset="demo")
    assert [job.stage for job in planned.jobs.behind(["results/id/sizes.csv"])] == ["sizes", "copy"]
    assert "results/id/sizes.csv" not in planned.targets()
    [rule] = (each for each in rules_for(planned, planned.jobs) if each.name == "sizes")
    assert (rule.log, rule.wildcard_values) == ("logs/sizes/demo/{product}.log", {"product": ["id/sizes"]})


def test_the_rules_that_are_written_out_have_the_declared_outputs_and_logs(elsewhere):
    text = "".join(file.read_text() for file in (ROOT / "rules").glob("*.smk"))
    rules = {rule.name: rule for rule in rules_for(plan(preset="demo"), Jobs([]))}
    for name in ("download", "encode", "train", "predict"):
        written = re.search(rf'^rule {name}:.*?output:.*?"(.*?)".*?log:\s+"(.*?)"', text, re.S | re.M)
        assert written.groups() == (rules[name].outputs[0], rules[name].log)


def test_reading_the_declarations_imports_nothing_heavy():
    code = "import sys, ensue.records.stages as s; s.declared_stages(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pandas", "torch", "ensue.studies", "ensue.models"}.intersection(loaded)


def test_a_worker_preloads_what_a_stage_always_imports():
    assert imports_of("score_table") == ("ensue.reporting.score_tables",)
    assert imports_of("check_apart") == ("ensue.datasets.leaks",)
