"""A list of measures, revisions or checkpoints gives a row for each. An embedder needs no training set."""

import shutil
from pathlib import Path

import pytest

import in_process
from ensue.errors import EnsueError
from ensue.reporting.step_plots import places_of
from small_study import TABLE, write_study
from tiny_families import tiny_embedder
from tiny_models import tiny_causal
from toys import plan

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_thread", "elsewhere")]


def study(folder, **entry):
    return write_study(folder, ["lm"]) | {"models": {"lm": entry}}


def test_a_list_of_measures_takes_one_pass_and_gives_what_each_gives_alone(elsewhere):
    measures = ["plain", "acc_norm", "against_alone"]
    config = study(
        elsewhere, kind="likelihood", checkpoint=str(tiny_causal(elsewhere / "lm")), measure=measures
    )
    assert [job.stage for job in in_process.build(config, TABLE)].count("encode") == 1
    listed = in_process.table(config)
    assert [row for row, _, _ in listed] == [f"lm ({measure})" for measure in measures]
    shutil.rmtree("results")
    config["models"] = {each: config["models"]["lm"] | {"measure": each} for each in measures}
    config["tables"]["scores"]["models"] = measures
    for cell, alone in zip(listed.values(), in_process.table(config).values(), strict=True):
        assert (cell["value"], cell["setup"]) == (alone["value"], alone["setup"])


def test_a_list_of_checkpoints_has_a_plot_over_their_steps(elsewhere):
    folders = [str(tiny_causal(elsewhere / f"run-7/checkpoint-{step}")) for step in (1000, 200)]
    config = study(elsewhere, kind="likelihood", checkpoint=folders)
    config["stories"]["mine"]["models"] = ["lm"]
    cells = in_process.table(config)
    assert {row: cell["model"].partition("@")[0] for (row, _, _), cell in cells.items()} == {
        "lm (checkpoint-1000)": folders[0],
        "lm (checkpoint-200)": folders[1],
    }
    in_process.build(config, "results/scores/table-steps.png")
    assert Path("results/scores/table-steps.png").read_bytes().startswith(b"\x89PNG")
    # The table by context has its models in its columns.
    in_process.build(config, "results/mine/table-steps.png")


@pytest.mark.parametrize(("named", "revision"), [({}, "step2"), ({"model": "lm (step1)"}, "step1")])
def test_the_sheets_of_errors_take_one_row_of_a_listed_model(elsewhere, named, revision):
    config = study(elsewhere, kind="likelihood", checkpoint="some/lm", revision=["step1", "step2"])
    config["stories"]["mine"]["models"] = ["lm"]
    planned = plan(**config, ratings={"analysis": named})
    source = planned.ratings.evaluations["mine/sheets/analysis"]["parts"]["predictions"]
    [cell] = [
        each
        for each in planned.score_tables["scores/table"]["cells"]
        if each["cell"]["row"] == f"lm ({revision})"
    ]
    assert [source["files"]["predictions"]] == cell["predictions"]
    with pytest.raises(EnsueError, match="lm has a list under `revision`, and needs one value"):
        plan(**config, ratings={"analysis": {"model": "lm"}})


@pytest.mark.parametrize(
    ("revisions", "places", "ticks"),
    [
        (["step512", "stage1-step1000-tokens5B", "step_20k"], [512, 1000, 20000], []),
        (["step512", "main"], [0, 1], ["step512", "main"]),
        (["v70", "v1"], [0, 1], ["v70", "v1"]),
    ],
)
def test_revisions_lie_at_their_steps_only_if_all_state_one(elsewhere, revisions, places, ticks):
    entry = {"kind": "likelihood", "checkpoint": "some/lm", "revision": revisions, "measure": ["plain"]}
    config = study(elsewhere, **entry)
    lines = plan(**config).scores.step_lines["scores/table"]
    assert list(lines) == ["lm (plain)"]
    found, names = places_of(lines)
    assert (list(found.values()), names) == (places, ticks)
    jobs = in_process.jobs_of(config).behind([TABLE])
    assert {job.settings["pin"]["revision"] for job in jobs if job.stage == "fetch_model"} == set(revisions)
    assert "choose" not in {job.stage for job in jobs}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"measure": []}, "list one or more"),
        ({"measure": ["plain", "plain"]}, "each once"),
        ({"measure": ["plain", "plane"]}, "plane"),
        ({"checkpoint": "./tiny", "revision": ["a", "b"]}, "only a model on the Hub has revisions"),
    ],
)
def test_a_bad_list_is_refused(elsewhere, entry, message):
    with pytest.raises(EnsueError, match=message):
        plan(**study(elsewhere, **{"kind": "likelihood", "checkpoint": "some/lm", **entry}))


def test_an_embedder_scores_a_set_that_has_only_a_test_file(elsewhere):
    config = write_study(elsewhere, ["bare", "stated", "encoder"])
    folder = str(tiny_embedder(elsewhere / "embedder"))
    config["models"] = {
        "bare": folder,
        "stated": {"kind": "embedding", "checkpoint": folder},
        "encoder": "./tiny",
    }
    del config["stories"]["mine"]["train"], config["stories"]["mine"]["dev"]
    bare, stated, encoder = in_process.table(config).values()
    assert bare["value"] and bare["value"] == stated["value"] and "cosine" in bare["setup"]
    assert not encoder["value"] and "`embedding`" in encoder["note"]
    assert not any("No table uses" in line for line in plan(**config).announcements())


def test_a_model_of_the_papers_tables_takes_no_list():
    with pytest.raises(EnsueError, match="mbert has a list under `checkpoint`, and needs one value here"):
        plan(models={"mbert": {"checkpoint": ["some/one", "some/two"]}})
