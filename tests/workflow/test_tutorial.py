"""The tutorial's commands, with tiny models in the place of its downloads."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest

import in_process
from ensue.studies.settings.configuration import CONFIG_FILE, read_configuration
from ensue.studies.targets import study_files
from tiny_models import tiny_causal, tiny_encoder
from toys import ROOT, plan

pytestmark = pytest.mark.slow

TUTORIAL = (ROOT / "docs/guides/tutorial.md").read_text("utf-8")


def shell(commands, folder, fails=False):
    """Return what the commands print, and the folder that they end in."""
    variables = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "HF_HUB_OFFLINE": "1"}
    done = subprocess.run(
        ["bash", "-ec", f"exec 2>&1\n{commands}\npwd"],
        cwd=folder,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert bool(done.returncode) == fails, done.stdout
    lines = done.stdout.splitlines()
    return (lines, folder) if fails else (lines[:-1], Path(lines[-1]))


def prepare(study):
    """The jobs that the commands do not show run in this process, which spares each its imports."""
    text = CONFIG_FILE.read_text()
    for name, make in (("sentence-transformers/", tiny_encoder), ("openai-community/", tiny_causal)):
        make(folder := study.parent / make.__name__)
        text = re.sub(rf"{name}[\w-]+", str(folder), text)
    CONFIG_FILE.write_text(
        text.replace("minilm: ", "minilm: {layers: 2, checkpoint: ").replace("coder\n", "coder}\n")
    )
    config = read_configuration(CONFIG_FILE)
    shown = re.compile(r"comparison/table(\.|-plot)")
    in_process.build(config, *(file for file in study_files(plan(**config)) if not shown.search(file)))


def test_the_tutorial_leads_to_a_pdf_and_to_the_same_table_from_the_bundle(elsewhere):
    start, table, study, latex, bundle, review = re.findall(r"```sh\n(.*?)```", TUTORIAL, re.S)
    _, folder = shell(start, elsewhere)
    assert f"```yaml\n{(folder / CONFIG_FILE).read_text()}```" in TUTORIAL
    with chdir(folder):
        prepare(folder)

    lines, _ = shell(table, folder)
    assert len(lines) <= 30
    assert "To build: results/comparison/table.csv." in lines
    assert "ngram 51.4" in [" ".join(line.split()) for line in lines]
    assert lines[-1].startswith("The table is results/comparison/table.csv")
    assert "rule score_table:" in next(folder.glob(".snakemake/log/*")).read_text()

    assert shell(study, folder)[0][-1] == "The report is results/report.html"
    if shutil.which("pdflatex"):
        shell(latex, folder)
        log = (folder / "paper.log").read_text()
        assert re.search(r"table-plot\.pdf.*Output written on paper\.pdf", log, re.S)
        assert not re.search("undefined|Overfull", log)

    shell(bundle, folder)
    lines, copy = shell(review, folder)
    assert "results/comparison/table.csv current" in [" ".join(line.split()) for line in lines]
    assert [path.name for path in sorted((copy / "logs").iterdir())] == ["copy", "score_table"]

    (copy / "stories.csv").write_text("one,two\n1,2\n")
    lines, _ = shell("ensue run results/comparison/table.csv", copy, fails=True)
    failure = "\n".join(lines).partition("The job 'split stories mine' failed. ")[2]
    assert failure.startswith("Its log is logs/split_stories/mine.log.\nerror: stories.csv")
    assert ".smk" not in "".join(lines)
