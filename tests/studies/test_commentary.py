import logging

import pytest

from ensue.studies.commentary import Commentary, plain_errors
from ensue.studies.targets import demo_files, own_products, study_files
from toys import ROOT, plan

MINE = {"stories": {"mine": {"path": str(ROOT / "resources/demo/stories/id/train.csv"), "language": "id"}}}


def through(log_filter, text, **fields):
    record = logging.makeLogRecord({"msg": text, **fields})
    assert log_filter(record)
    return record.getMessage()


def commentary(*targets, **config):
    planned = plan(**config)
    return Commentary(planned, lambda: list(targets), planned.jobs_for).filter


@pytest.mark.parametrize(
    ("target", "advice"),
    [
        ("results/tabel5.csv", "Did you mean results/table5.csv?"),
        ("table5.tex", "Did you mean results/table5.tex?"),
        ("results/mine", "Did you mean results/mine/table.csv?"),
        ("results/coherence/heatmap.csv", "Did you mean results/coherence/heatmap.png?"),
        ("studdy", "Did you mean study?"),
        ("report.html", "Did you mean results/report.html?"),
        ("results/mine/audti.csv", "Did you mean results/mine/audit.csv?"),
        ("zzz", "`ensue list` shows the targets."),
    ],
)
def test_a_misspelt_target_gets_a_suggestion(elsewhere, target, advice):
    text = f"MissingRuleException:\nNo rule to produce {target} (if you use input functions make sure)."
    assert through(commentary(**MINE), text) == f"error: No rule to produce {target}. {advice}"


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        ("results/discotex/audit.csv", "results/discotex/items.csv flags faulty texts"),
        ("results/discotex/battery.csv", "The battery damages whole documents"),
        ("results/mine/battery-plot.png", "The battery damages whole documents"),
    ],
)
def test_a_table_that_only_other_data_has_is_explained(elsewhere, target, reason):
    assert reason in through(commentary(**MINE), f"MissingRuleException:\nNo rule to produce {target}")


def test_only_a_fault_in_the_code_keeps_its_traceback():
    place, trace = (
        'in file "/a b/rules/common.smk", line 28:\n',
        '\n  File "/a b/rules/common.smk", line 3, in f',
    )
    ours = f"WorkflowError {place}Not valid:\n  50% of it{trace}"
    assert through(plain_errors, ours, exception="WorkflowError") == "error: Not valid:\n  50% of it"
    fault = f"InputFunctionException {place}Error:\n  KeyError: 'a'\nWildcards:\n\nTraceback:{trace}"
    assert through(plain_errors, fault, exception="InputFunctionException") == fault


def test_a_call_names_only_what_its_own_tables_will_miss(elsewhere, capsys):
    through(commentary("results/mine/table.csv", **MINE), "", event="run_info")
    assert capsys.readouterr().err == "To build: results/mine/table.csv.\n"
    through(commentary("results/table5.md"), "", event="run_info")
    _, *missing = capsys.readouterr().err.splitlines()
    assert [line.count("cs.rochester.edu") for line in missing] == [0, 1]
    assert missing[0] == "7 of 14 scores will be missing."


def test_the_demo_greets_and_counts_only_what_the_user_left_out(elsewhere, capsys):
    through(commentary("results/coherence/table7.csv", preset="demo"), "", event="run_info")
    said = capsys.readouterr().err
    assert "Welcome" in said and "will be missing" not in said
    through(commentary("results/coherence/table7.csv", preset="demo", skip=["ted-es"]), "", event="run_info")
    assert "60 of 120 scores will be missing.\n  Skipped: take ted-es" in capsys.readouterr().err


def test_a_study_is_the_users_own_tables_alone(elsewhere):
    assert own_products(plan()) == []
    planned = plan(**MINE)
    assert {name.partition("mine/")[2] for name in study_files(planned)} == {
        *("table.csv", "table-cues.csv", "table-significance.csv", "table-plot.png", "table.bib", "audit.csv")
    }
    assert not [job for job in planned.jobs.behind(study_files(planned)) if job.stage == "download"]


def test_the_demo_builds_every_product_and_none_under_a_results_name(elsewhere):
    planned = plan(preset="demo")
    made = {file for job in planned.jobs_for().behind(demo_files(planned)) for file in job.outputs}
    usual = {file for job in planned.jobs_for().behind(planned.targets()) for file in job.outputs}
    assert {file for file in usual if file.startswith("results/demo/")} <= made
    assert all(file.startswith("results/demo/") for file in made if file.endswith((".csv", ".png")))
    assert "results/demo/table5.csv" in made
