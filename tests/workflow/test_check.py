import json
import shutil
from pathlib import Path

import pytest

from ensue.errors import EnsueError
from ensue.execution.forecast import Allowance, report_trials
from ensue.execution.trials import try_download, try_model
from ensue.records.files import read_json, write_json
from ensue.studies.checks import plan_checks
from in_process import build, jobs_of
from small_study import write_study
from tiny_writers import tiny_mbart
from toys import ROOT, plan

pytestmark = pytest.mark.slow

TABLE = "results/scores/table.csv"


def checks_of(config, *targets):
    jobs = jobs_of(config)
    request = jobs.behind(targets)
    return plan_checks(plan(**config), jobs, request, set(request))


def test_every_failure_is_reported_at_once_and_nothing_is_trained(project, tmp_path):
    study = tmp_path / "study"
    (study / "config").mkdir(parents=True)
    config = write_study(study)
    shutil.copytree(study / "tiny", study / "cut")
    (study / "cut/model.safetensors").write_bytes(b"half a file")
    config["models"] |= {"cut": {"kind": "finetune", "checkpoint": "./cut"}, "gone": "./gone"}
    config["tables"]["scores"] |= {"models": ["tuned", "cut", "gone", "ngram"], "test": ["mine"]}
    (study / "config/config.yaml").write_text(json.dumps(config))
    output = project.run("check", TABLE, "--snakefile", ROOT / "Snakefile", cwd=study, fails=True)
    assert "ok         tuned-finetune" in output and "will take up to" in output
    assert (
        "holds no model that transformers can load" in output and "There is no model folder ./gone" in output
    )
    assert "2 of 3 trials failed" in output
    assert not (study / "results/runs").exists() and not list(study.glob("logs/check/**/*.check"))


def test_the_papers_request_has_one_trial_for_each_model_and_language(elsewhere):
    paper = plan(preset="paper")
    checks = checks_of({"preset": "paper"}, *paper.targets())
    tried = {(model.rsplit("-", 1)[0], language) for model, language in checks.trials}
    assert {language for model, language in tried if model == "xlmr-finetune"} == {
        "en",
        "es",
        "fr",
        "it",
        "pt",
    }
    assert {("mono-it-finetune", "it"), ("indobert-finetune", "id")} <= tried
    scripts = {job.stage for trial in checks.trials.values() for job in trial.steps}
    assert scripts >= {"train", "predict", "train_generator", "write_endings", "measure_endings", "tag"}
    assert len(checks.trials) < 30 < 400 < len(checks.steps)


def test_generators_are_tried_and_a_job_that_outgrows_its_resources_is_named(elsewhere, tiny_bert, capsys):
    tiny_mbart(elsewhere / "writer")
    generation = {
        "generator": {"checkpoint": "./writer", "epochs": 1000, "check_tokenizer": False},
        "decoding": {"max_tokens": 6},
        "bertscore": {"checkpoint": str(tiny_bert), "layer": 1},
    }
    config = {"preset": "demo", "generation": generation, "skip": ["en"]}
    checks = checks_of(config, "results/demo/cloze/table6.csv")
    build(config, *checks.data)
    for trial in checks.trials.values():
        for job in trial.downloads:
            try_download(job, None)
        try_model(trial, {})
    outcomes = {trial.file: read_json(Path(trial.file)) for trial in checks.trials.values()}
    report_trials(checks.trials, [Allowance(job, 1, 1e-6) for job in checks.steps])
    printed = capsys.readouterr().out
    assert "ok         bertscore" in printed
    assert "Raise train_generator:mem_mb" in printed and "or raise train_generator:runtime" in printed

    for file, outcome in outcomes.items():
        write_json(Path(file), outcome | {"error": "No GPU."})
    with pytest.raises(EnsueError, match="2 of 2 trials failed"):
        report_trials(checks.trials, [])
