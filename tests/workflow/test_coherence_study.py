import pytest

from ensue.datasets.passages.configurations import configurations

pytestmark = pytest.mark.slow


def table(number):
    return f"results/coherence/table{number}.csv"


def all_but(*kept):
    return [each.name for each in configurations() if each.name not in kept]


def test_the_paper_preset_plans_212_trainings(project):
    jobs = project.jobs("--config", "preset=paper", "--", "coherence")
    assert (jobs["train"], jobs["train_temporary"]) == (22, 190)


def test_tables_in_separate_calls_train_nothing_twice_and_spare_models_are_deleted(project, tiny_bert):
    tiny = {
        "kind": "finetune",
        "checkpoint": str(tiny_bert),
        "epochs": 1,
        "seeds": [1],
        "check_tokenizer": False,
    }
    project.configure(
        preset="demo", skip=["wiki", "ted-es", "baseline", *all_but("FW+10", "BW_OUT")], models={"xlmr": tiny}
    )
    project.run(table(7))
    runs = {run.name.split(".")[1]: run for run in (project / "results/runs").glob("*/*")}
    assert {name: (run / "seed-1/model").exists() for name, run in runs.items()} == {
        "FW+10": True,
        "BW_OUT": False,
    }
    cell = project.cells("coherence/table7")["BW_OUT", "EN", "f1"]
    assert (cell["n"], cell["status"]) == ("10", "substitute")
    assert cell["note"] == "items cut to fit the model: 2; only 2 test documents; one seed of a random method"
    assert float(cell["ci_low"]) <= float(cell["value"]) <= float(cell["ci_high"])

    later = [table(2), table(3), table(4), "results/coherence/figure1.png", "results/coherence/heatmap.png"]
    assert "rule train" not in project.run(*later)
    assert (
        project.cells("coherence/table2")["TED EN", "EN", "f1"]["value"]
        == (project.cells("coherence/table7")["FW+10", "EN", "f1"]["value"])
    )
    assert (project / "results/coherence/figure1.pdf").read_bytes().startswith(b"%PDF")
    assert project.jobs(table(7), *later) == {}

    # The deleted model is not trained again for data that comes out the same.
    project.raise_version("pair_passages")
    assert project.jobs(table(7))["train_temporary"] == 1
    assert project.count(project.run(table(7))) == {"pair_passages": 1, "score_table": 1, "copy_table": 1}
    project.raise_version("train/finetune")
    jobs = project.jobs(table(7))
    assert (jobs["train"], jobs["train_temporary"]) == (1, 1)
