import zipfile

import pytest

pytestmark = pytest.mark.slow

REPORT, TABLE = "results/report.html", "results/demo/cloze/table4.csv"
ONLY_THE_REPORT = {"write_report": 1, "copy_report": 1}
OVERLAP_ALONE = {"preset": "demo", "skip": ["fasttext", "lstm", "mbert", "indobert", "audit-encoder"]}


def test_the_report_follows_the_tables_and_never_trains_unasked(project):
    def page():
        return (project / REPORT).read_text("utf-8")

    project.configure(**OVERLAP_ALONE)
    assert "The report is empty" in project.run(REPORT)
    assert "Nothing has been built yet" in page()
    assert not (project / "results/datasets").exists()

    project.run(TABLE, REPORT)
    assert "Test accuracy (%) on the Indonesian stories" in page()
    assert "Too few items to tell whether there is a cue: 20 items" in page()
    assert "Every job and its settings" in page()
    assert project.jobs(TABLE, REPORT) == {}

    # Under these settings the table would need every model to be trained.
    project.configure(preset="demo", skip=["audit-encoder"])
    project.run(REPORT)
    assert not list((project / "results/runs").glob("mbert*"))
    assert "s1-s4 / ngram" in page()
    project.edit("results/demo/cloze/table4.md", "Indonesian stories", "changed stories")
    assert project.jobs(REPORT) == ONLY_THE_REPORT

    project.run(REPORT, "--report", "archive.zip")
    with zipfile.ZipFile(project / "archive.zip") as archive:
        names = archive.namelist()
        assert {"table4.csv", "report.html"} <= {
            name.rpartition("/")[2] for name in names if "/data/" in name
        }
        assert b"Stories, Table 4: Test accuracy" in archive.read("archive/report.html")


def test_a_rule_among_the_targets_stands_for_its_tables(project):
    project.configure(preset="demo")
    output = project.run("--dry-run", "coherence", REPORT)
    inputs = output.partition("rule write_report:\n")[2].partition("\n")[0]
    assert "results/demo/coherence/table7.csv" in inputs
    assert "results/demo/coherence/audit.csv" in inputs
    assert "cloze" not in inputs
