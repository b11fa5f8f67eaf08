"""Each command that the page prints is planned here as Snakemake would read it."""

import argparse
import re
import shlex

import pytest

from ensue.cli.common import add_settings, given_settings
from ensue.reporting.report.commands import filling_steps, rebuilding
from ensue.studies.missing_cells import Fillings, missing_notes
from ensue.studies.report import all_jobs
from ensue.studies.settings.call_options import NO_OPTIONS, call_options
from ensue.studies.settings.configuration import Bundle
from toys import ROOT, plan

pytestmark = pytest.mark.usefixtures("elsewhere")


@pytest.fixture(scope="module")
def planned_by():
    """From a command to its plan, its jobs and its targets."""
    known = {}

    def planned_by(command):
        targets, _, settings = " ".join(shlex.split(command)[2:]).partition(" --config ")
        if settings not in known:
            config = dict(each.split("=") for each in settings.split())
            config["skip"] = re.findall(r"[^,\[\]]+", config.get("skip", ""))
            planned = plan(**config)
            known[settings] = planned, all_jobs(planned, [])
        planned, jobs = known[settings]
        assert all(map(jobs.making, targets.split()))
        return planned, jobs, targets.split()

    return planned_by


def spec_of(planned):
    fillings = Fillings(planned)
    return {
        "preset": planned.preset,
        "skip": planned.config["skip"],
        "stale": {},
        "figures": planned.figures,
        "runs": planned.score_tables,
        "fillings": {name: fillings.of(name) for name in planned.tables},
    }


def missing_cells(planned, table):
    cells = (each["cell"] for each in planned.score_tables[table]["cells"])
    return {(c["row"], c["column"], c["metric"]): c["note"] for c in cells if c["status"] == "missing"}


@pytest.mark.parametrize(
    "config",
    [
        {"preset": "demo"},
        # Here one reason hides another: a second name in `skip`, the preset, or a file to ask for.
        {"preset": "best", "skip": ["mono", "wiki", "wiki-es", "en", "lstm", "audit-encoder"]},
    ],
)
def test_each_command_fills_what_it_promises(planned_by, config):
    planned = plan(**config)
    spec, promises = spec_of(planned), 0
    for table in planned.score_tables:
        before = missing_cells(planned, table)
        left = before
        for words, command in filling_steps(table, list(before.values()), spec, NO_OPTIONS):
            other, jobs, targets = planned_by(command)
            assert f"results/{other.preset}/{table}.csv" in {
                job.outputs[0] for job in jobs.behind(targets[:1])
            }
            assert targets[1:] == ["results/report.html"]
            left = missing_cells(other, table)
            assert left.keys() <= before.keys()
            if promised := re.match(r"This fills (all|\d+)", words):
                assert len(before) - len(left) == (len(before) if promised[1] == "all" else int(promised[1]))
                promises += 1
        # No setting can stand in for a file that the user must bring.
        assert all(note.startswith("Ask for") for note in left.values()), table
    assert promises >= 5


def test_the_monolingual_cells_need_the_papers_preset(planned_by):
    planned = plan(preset="demo")
    first, second = filling_steps("coherence/table2", [], spec_of(planned), NO_OPTIONS)
    assert {row for row, *_ in missing_cells(planned_by(first.command)[0], "coherence/table2")} == {
        "WIKI MONO",
        "TED MONO",
    }
    assert second.words.startswith("This fills all") and second.command.endswith("preset=paper")


def test_a_table_that_holds_no_scores_gets_its_command_too(planned_by):
    spec = spec_of(plan(preset="demo", skip=["id"]))
    for table in ("cloze/table6", "cloze/table1"):
        (step,) = filling_steps(table, [], spec, NO_OPTIONS)
        other, jobs, _ = planned_by(step.command)
        assert step.words == "This fills all the missing cells"
        assert not list(missing_notes(jobs.making(other.files(table)[0]).settings))
    note = (
        "Skipped: take id out of `skip`. Then export sheets with the target results/cloze/sheets/choice.md, "
    )
    export, _ = filling_steps("cloze/human_accuracy", [note + "and put them in a folder."], spec, NO_OPTIONS)
    assert not planned_by(export.command)[0].ratings.evaluations["cloze/sheets/choice"]["obstacle"]
    assert (
        filling_steps("cloze/table11", ["Not defined, because the answers do not vary."], spec, NO_OPTIONS)
        == []
    )


def test_the_page_can_be_rebuilt_with_any_of_its_products(planned_by):
    planned = plan(preset="demo")
    command = rebuilding(
        spec_of(planned), NO_OPTIONS, [name for name in planned.endings if name not in planned.on_request]
    )
    *products, page = planned_by(command)[2]
    assert page == "results/report.html" and all(each.startswith("results/demo/") for each in products)


def test_a_command_repeats_the_users_files_and_settings(elsewhere):
    file = elsewhere / "my study.yaml"
    file.write_text("skip: [id]\nmodels: {mine: {kind: overlap}}\n")
    options = call_options([file], ["preset=demo", "audit={margin: 7}"])
    (step,) = filling_steps("cloze/table1", [], spec_of(plan(preset="demo", skip=["id"])), options)
    assert str(elsewhere) not in step.command
    parser = argparse.ArgumentParser()
    add_settings(parser)
    arguments, _ = parser.parse_known_args(shlex.split(step.command))
    assert given_settings(arguments) == {
        "preset": "demo",
        "skip": [],
        "models": {"mine": {"kind": "overlap"}},
        "audit": {"margin": "7"},
    }


@pytest.mark.parametrize(
    "private", ["endpoint: 'https://ani:cat@models.invalid/v1'", "api_key: abcd1234efgh"]
)
def test_a_command_repeats_nothing_private(private):
    typed = [f"models={{served: {{{private}}}}}", "contact=ani@example.org", "origin=raw"]
    assert call_options([], typed).settings == ("models=REMOVED", "origin=raw")


def test_each_table_of_a_paper_says_what_the_paper_used():
    planned = plan(preset="demo")
    added = ("/audit", "-cues", "-significance", "-power", "/ending_faults", "/ending_coherence")
    tables = {name for name in planned.tables if name not in planned.on_request and not name.endswith(added)}
    assert tables == Bundle(ROOT).read("config/paper_setups.yaml").keys()
