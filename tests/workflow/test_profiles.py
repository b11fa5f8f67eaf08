import json
import re
import sys

import pytest

from ensue.execution.cores import usable_cores

pytestmark = pytest.mark.slow

SNAKEMAKE = (sys.executable, "-m", "snakemake")


def planned(output, rule, wildcards=""):
    """The resources and threads of the first such job of a dry run."""
    block = next(
        block
        for block in re.split(r"\n(?= *(?:local)?rule \w+:)", output)
        if re.match(f" *(?:local)?rule {rule}:", block) and re.search(f"wildcards: .*{wildcards}", block)
    )
    threads = re.search(r"threads: (\d+)", block)
    resources = re.search("resources: (.*)", block)[1].split(", ")
    return {"threads": int(threads[1]) if threads else 1, **dict(each.split("=") for each in resources)}


def test_the_cluster_profile_keeps_its_preset_and_sends_each_job_where_it_belongs(project):
    site = ["slurm_partition=cpus", "gpu_partition=fast", "gpu_gres=gpu:a100", "max_runtime=100"]
    output = project.run(
        *["results/table4.csv", "--dry-run", "--profile", "profiles/slurm", "--config", "skip=[indobert]"],
        *["--default-resources", *site],
        program=SNAKEMAKE,
    )
    assert "Ensue, preset paper" in output
    assert "runs/indobert" not in output
    tuning = planned(output, "train", "mbert")
    asked = {"threads": 8, "slurm_partition": "fast", "gres": "gpu:a100:1", "runtime": "100"}
    assert tuning.items() >= asked.items()
    assert "gpu" not in tuning
    lstm = planned(output, "train", "lstm")
    assert lstm["slurm_partition"] == "cpus"
    assert "gres" not in lstm
    assert int(lstm["mem_mb"]) < int(tuning["mem_mb"])
    for rule in ("download", "fetch_model", "story_split", "score_table"):
        assert planned(output, rule)["local_jobs"] == "1"
    assert "Group job quick" in output


def test_the_gpu_profile_keeps_its_preset_and_shares_the_cores_between_gpus(project):
    (project / "mine.yaml").write_text("keep_models: true")
    output = project.run(
        *["results/table5.csv", "--dry-run", "--profile", "profiles/gpu", "--resources", "gpu=2"],
        *["--configfile", "mine.yaml", "--config", "skip=[indobert]"],
        program=SNAKEMAKE,
    )
    assert "Ensue, preset paper" in output
    job = planned(output, "train")
    assert (job["gpu"], job["threads"]) == ("1", min(8, max(1, usable_cores() // 2)))


@pytest.mark.parametrize("profile", [[], ["--profile", "profiles/gpu", "--resources", "mem_mb=99000"]])
def test_only_a_job_that_was_given_a_gpu_insists_on_one(project, tiny_bert, profile):
    splits = {split: f"resources/demo/stories/id/{split}.csv" for split in ("train", "dev", "test")}
    brief = {"context_tokens": 60, "epochs": 1, "seeds": [1], "check_tokenizer": False}
    project.configure(
        preset="paper",
        stories={"id": {**splits, "language": "id"}},
        skip=["en", "en-to-id", "id-to-en"],
        models={"mbert": {"checkpoint": str(tiny_bert), **brief}},
    )
    arguments = ["results/table5.csv", "--until", "train", "--retries", "0", *profile]
    output = project.run(*arguments, variables={"CUDA_VISIBLE_DEVICES": ""}, fails=bool(profile))
    assert ("was given a GPU, but PyTorch" in output) == bool(profile)
    runs = [json.loads(file.read_text()) for file in project.folder.glob("results/runs/**/run.json")]
    # The paper preset takes no inexact shortcut on a CPU, even on one with bf16 instructions.
    assert [run["chosen"]["precision"] for run in runs] == ([] if profile else ["fp32"])
