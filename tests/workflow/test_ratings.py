import os
import shutil

import pytest

from rating_sheets import fill, rows_of, write_csv

pytestmark = pytest.mark.slow

SHEETS = ["results/tales/sheets/choice.md", "results/tales/sheets/analysis.md"]
TABLES = ["results/tales/human_accuracy.csv", "results/tales/error_analysis.csv"]


def test_paid_ratings_survive_whatever_happens_to_the_results(project):
    def stored():
        return {file: file.read_bytes() for file in (project / "ratings").rglob("*") if file.is_file()}

    def human():
        return project.cells("tales/human_accuracy")["human", "accuracy", "accuracy"]

    def sentences():
        return project.cells("tales/error_analysis")["TP", "sentences", "mean"]

    files = {split: f"resources/demo/stories/en/{split}.csv" for split in ("train", "dev", "test")}
    config = {"stories": {"tales": {"language": "en", **files}}, "ratings": {"analysis": {"model": "ngram"}}}
    project.configure(preset="demo", **config)
    assert set(project.jobs("results/table7.csv", *TABLES)) == {"rating_table", "copy_table"}
    project.run(*SHEETS)
    first, second = sorted((project / "ratings/sheets/tales/choice").iterdir())
    fill(first, lambda row: {"answer": 1})
    fill(min((project / "ratings/sheets/tales/analysis").iterdir()), lambda row: {"sentences needed": 2})
    returned = project / "ratings/returned/Budi {1}.csv"
    write_csv(returned, [row | {"answer": "maybe"} for row in rows_of(second)])
    before = stored()
    assert "Budi {1}.csv, row 21: 'maybe'" in project.run("--forceall", *SHEETS, *TABLES)
    assert (human()["status"], sentences()["value"]) == ("missing", "2.0")
    assert stored() == before

    write_csv(returned, [row | {"answer": 2} for row in rows_of(second)])
    os.utime(returned, (0, 0))
    before = stored()
    project.run(*SHEETS, *TABLES)
    assert (human()["value"], human()["note"], sentences()["value"]) == ("50.0", "", "2.0")
    assert not project.jobs(*SHEETS, *TABLES)

    project.edit(files["test"], rows_of(first)[0]["story"].split("\n")[1], "It rained all day.")
    project.run(*TABLES)
    assert human()["value"] == "50.0"
    assert human()["note"] == "the outputs have changed since they were rated: 1 of 20 rows"

    project.run("--delete-all-output", *SHEETS, *TABLES)
    shutil.rmtree(project / "results")
    project.configure(preset="laptop", **config)
    assert "rule train" not in project.run(*TABLES)
    assert (human()["value"], sentences()["value"]) == ("50.0", "2.0")
    assert stored() == before
