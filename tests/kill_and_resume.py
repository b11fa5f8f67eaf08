"""Kill Snakemake and its jobs with SIGKILL at 20 random points, and compare with an undisturbed run.

It fine-tunes and encodes with a tiny BERT, and trains a BiLSTM, all on the CPU.
"""

import argparse
import csv
import json
import os
import random
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tiny_models import tiny_encoder
from toys import ROOT, plan, stories

SNAKEMAKE = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile"), "--cores", "1"]
# For each model, how often it is killed, and the most checkpoints that an attempt gets to save.
KILLS = {"mbert": (10, 8), "lstm": (5, 5), "indobert": (5, 1)}


def configuration(folder):
    files = {}
    for seed, (split, count) in enumerate({"train": 4000, "dev": 40, "test": 100}.items()):
        files[split] = str(folder / f"{split}.csv")
        with Path(files[split]).open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow([*(f"Kalimat-{n}" for n in range(1, 5)), "Correct Ending", "Incorrect Ending"])
            for story in stories(count, seed):
                right = story.labels.index(1)
                context = ("one day", "one day", *story.context)[-4:]
                writer.writerow([*context, story.candidates[right], story.candidates[1 - right]])
    model = {"checkpoint": str(tiny_encoder(folder / "model"))}
    # The last epoch should be the one that is kept, so that every step counts.
    training = {"seeds": [1], "patience": 20, "learning_rate": 3e-4}
    models = {
        "mbert": {"kind": "finetune", "train_items": 80, "batch_size": 16, "epochs": 10, **model, **training},
        "lstm": {"hidden": 4, "batch_size": 800, "epochs": 3, **training},
        "indobert": {"kind": "frozen", **model},
    }
    models["mbert"] |= {"check_tokenizer": False, "first_check": 10}
    vectors = {"id": {"text": files["dev"], "dimensions": 8, "min_count": 1}}
    return {"models": models, "stories": {"id": {"language": "id", **files}}, "vectors": vectors}


def predictions_of(config, model):
    """The file of the model's run on the whole stories that `configuration` wrote."""
    for run in plan(**config).request.runs.values():
        folders = [re.sub(r"\.sample\d+", "", dataset.folder) for dataset in run.train]
        if (run.model.name, folders) == (model, ["own-id"]):
            return f"results/runs/{run.name}/predictions/own-id.jsonl"


def logs(folder):
    return "".join(log.read_text() for log in folder.glob("logs/**/*.log"))


def start(folder, arguments, seconds):
    environment = os.environ | {"ENSUE_CHECKPOINT_SECONDS": str(seconds), "CUDA_VISIBLE_DEVICES": ""}
    for log in folder.glob("logs/**/*.log"):
        log.unlink()
    with (folder / "snakemake.txt").open("w") as output:
        command = [
            *SNAKEMAKE,
            "--configfile",
            str(folder.parent / "config.json"),
            "--rerun-incomplete",
            *arguments,
        ]
        return psutil.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output, start_new_session=True
        )


def finish(folder, *arguments):
    if start(folder, arguments, 300).wait():
        raise SystemExit((folder / "snakemake.txt").read_text())


def kill_once(folder, target, saves, delay):
    """Kill `delay` seconds after so many checkpoints. Return whether this attempt had resumed."""
    process = start(folder, [target], 0)
    while process.poll() is None and logs(folder).count("Saved a checkpoint") < saves:
        time.sleep(0.05)
    time.sleep(delay)
    if process.poll() is not None:
        raise SystemExit(f"The run ended before its kill:\n{(folder / 'snakemake.txt').read_text()}")
    family = [process, *process.children(recursive=True)]
    for member in family:
        with suppress(psutil.NoSuchProcess):
            member.kill()
    psutil.wait_procs(family, timeout=2)
    resumed = "Resuming" in logs(folder)
    finish(folder, "--unlock")
    return resumed


def trial(scratch, model, target, seed):
    calm, killed = scratch / f"{model}-calm", scratch / f"{model}-killed"
    calm.mkdir()
    killed.mkdir()
    (kills, most), rng, resumed = KILLS[model], random.Random(f"{seed} {model}"), 0
    with ThreadPoolExecutor() as pool:
        undisturbed = pool.submit(finish, calm, target)
        for number in range(kills):
            # Every fifth kill comes by the clock alone, while Snakemake plans or a job starts.
            if number % 5 == 2:
                resumed += kill_once(killed, target, 0, rng.uniform(1, 4))
            else:
                resumed += kill_once(killed, target, rng.randint(1, most), rng.uniform(0, 0.02))
        finish(killed, target)
        undisturbed.result()
    resumed += "Resuming" in logs(killed)
    same = (killed / target).read_bytes() == (calm / target).read_bytes()
    print(f"{target}: {kills} kills, {resumed} resumptions, same predictions: {same}", flush=True)
    return same and resumed > 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    with TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        config = configuration(Path(scratch))
        Path(scratch, "config.json").write_text(json.dumps(config))
        trials = [
            pool.submit(trial, Path(scratch), model, predictions_of(config, model), seed) for model in KILLS
        ]
        sys.exit(not all(each.result() for each in trials))


if __name__ == "__main__":
    main()
