"""Random changes to a small study. ENSUE_STEPS=200 takes that many, ENSUE_SEED others, and ENSUE_CORES=1
halves the CPU time."""

import json
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import chdir, nullcontext, suppress
from pathlib import Path

import pytest

import in_process
from ensue.cli import main
from ensue.execution.job_records import record_file
from small_study import SIZES, TABLE, write_stories, write_study
from tiny_models import change_weights
from toys import ROOT

pytestmark = pytest.mark.slow

COMMAND = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile"), TABLE]
COMMAND += ["--cores", os.getenv("ENSUE_CORES", "2")]
# More threads round differently.
COMMAND += ["--set-threads", "train=1", "predict=1", "encode=1"]


class Study:
    def __init__(self, scratch, rng):
        self.scratch, self.rng, self.moves = scratch, rng, 0
        self.folder = scratch / "study 0"
        (self.folder / "config").mkdir(parents=True)
        self.config = write_study(self.folder)
        self.save()
        # For each run, what it was last trained on.
        self.trained = {}

    def save(self):
        (self.folder / "config/config.yaml").write_text(json.dumps(self.config))

    def new_test_stories(self):
        self._rewrite("test")

    def new_training_stories(self):
        self._rewrite(self.rng.choice(["train", "dev"]))

    def other_line_ends(self):
        file = self.folder / f"{self.rng.choice(list(SIZES))}.csv"
        text = file.read_bytes()
        file.write_bytes(text.replace(b"\r\n", b"\n") if b"\r" in text else text.replace(b"\n", b"\r\n"))

    def swapped_answers(self):
        columns = self.config["stories"]["mine"]["columns"]
        columns["right"], columns["wrong"] = columns["wrong"], columns["right"]
        self.save()

    def other_setting(self):
        frozen, tuned = (self.config["models"][name] for name in ("frozen", "tuned"))
        if self.rng.random() < 0.5:
            frozen["layers"] = 3 - frozen["layers"]
        else:
            tuned["epochs"] = 3 - tuned["epochs"]
        self.save()

    def other_weights(self):
        change_weights(self.folder / "tiny", self.rng.randrange(10**6))

    def damaged_result(self):
        files = [*self.folder.glob("results/datasets/*/*.jsonl"), self.folder / TABLE]
        file = self.rng.choice(sorted(files))
        file.write_bytes(file.read_bytes()[:40])

    def new_readme(self):
        (self.folder / "tiny/README.md").write_text(str(self.rng.random()))

    def new_dates(self):
        for file in sorted(self.folder.rglob("*")):
            os.utime(file, (0, time.time() + self.rng.uniform(-1e5, 1e5)))

    def lost_metadata(self):
        shutil.rmtree(self.folder / ".snakemake", ignore_errors=True)

    def emptied_metadata(self):
        for file in filter(Path.is_file, self.folder.glob(".snakemake/**/*")):
            file.write_bytes(b"")

    def copy(self):
        original = self._move()
        shutil.copytree(
            original, self.folder, ignore=shutil.ignore_patterns(".snakemake"), copy_function=shutil.copy
        )
        change_weights(original / "tiny", self.rng.randrange(10**6))

    def rename(self):
        self._move().rename(self.folder)

    def zip(self):
        original = self._move()
        with zipfile.ZipFile(shutil.make_archive(str(original), "zip", original)) as archive:
            archive.extractall(self.folder)
        shutil.rmtree(original)

    def kill(self):
        with subprocess.Popen(
            COMMAND, cwd=self.folder, start_new_session=True, stderr=subprocess.DEVNULL
        ) as call:
            with suppress(subprocess.TimeoutExpired):
                call.wait(self.rng.uniform(2, 14))
            with suppress(ProcessLookupError):
                os.killpg(call.pid, signal.SIGKILL)
        self.call("--unlock")

    def full_disk(self):
        room = (int(10 ** self.rng.uniform(3, 5.2)),) * 2
        self.call(check=False, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, room))

    def call(self, *arguments, check=True, **options):
        done = subprocess.run(
            [*COMMAND, *arguments], cwd=self.folder, capture_output=True, text=True, **options
        )
        assert not (check and done.returncode), done.stderr
        return done.stderr

    def from_nothing(self):
        """Return the results of a fresh build, and what each of its runs was trained on."""
        fresh = self.scratch / "fresh"
        shutil.rmtree(fresh, ignore_errors=True)
        shutil.copytree(
            self.folder, fresh, ignore=shutil.ignore_patterns("results", "resources", ".snakemake")
        )
        with chdir(fresh):
            jobs = in_process.build(self.config, TABLE)
        files = [
            TABLE,
            "results/scores/table.cells.csv",
            *(job.outputs[0] for job in jobs if job.stage == "predict"),
        ]
        basis = [(fresh / f"results/datasets/mine/{split}.jsonl").read_bytes() for split in ("train", "dev")]
        basis.append((fresh / "tiny/model.safetensors").read_bytes())
        runs = {job.wildcards["run"]: basis * (job.kind != "overlap") for job in jobs if job.stage == "train"}
        return {name: (fresh / name).read_bytes() for name in files}, runs

    def holds(self, results):
        return all(
            (self.folder / name).exists() and (self.folder / name).read_bytes() == results[name]
            for name in results
        )

    def records(self, runs):
        files = {run: record_file(f"results/runs/{run}/model", self.folder) for run in runs}
        return {run: file.exists() and (file.stat().st_ino, file.read_bytes()) for run, file in files.items()}

    def _rewrite(self, split):
        write_stories(self.folder / f"{split}.csv", SIZES[split], self.rng.randrange(10, 10**6))
        os.utime(self.folder / f"{split}.csv", (10**9, 10**9))

    def _move(self):
        self.moves += 1
        original, self.folder = self.folder, self.scratch / f"study {self.moves}"
        return original


CHANGES = ["new_test_stories", "new_training_stories", "other_line_ends", "swapped_answers"]
CHANGES += ["other_setting", "other_weights", "damaged_result"]
HARMLESS = ["new_readme", "new_dates", "lost_metadata", "emptied_metadata", "copy", "rename", "zip"]
ACCIDENTS = ["kill", "full_disk"]


def steps(rng, count):
    """Nine steps deal out every kind of change. Each has a harmless one, and most a real one too."""
    dealt = []
    while len(dealt) < count:
        accidents = rng.sample([*ACCIDENTS, *[None] * (len(CHANGES) - len(ACCIDENTS))], len(CHANGES))
        dealt += zip(
            rng.sample(CHANGES, len(CHANGES)), rng.sample(HARMLESS, len(HARMLESS)), accidents, strict=True
        )
        dealt += [(None, each, None) for each in rng.sample(HARMLESS, 2)]
    return [(None, None, None), *dealt[:count]]


@pytest.mark.usefixtures("one_thread")
def test_a_table_is_always_what_a_build_from_nothing_gives(elsewhere, monkeypatch, capsys):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    rng = random.Random(int(os.getenv("ENSUE_SEED", 0)))
    study = Study(elsewhere, rng)
    for number, (change, harmless, accident) in enumerate(steps(rng, int(os.getenv("ENSUE_STEPS", 9)))):
        step = f"step {number}: {change}, {harmless}, {accident}"
        for name in rng.sample([change, harmless], 2):
            if name:
                getattr(study, name)()
        results, runs = study.from_nothing()
        unaffected = {run for run in runs if study.trained.get(run) == runs[run]}
        at_first = study.records(runs)
        if accident:
            getattr(study, accident)()
        before = study.records(runs)
        # Nor is a training repeated that finished before the accident.
        unaffected |= {
            run
            for run in runs
            if before[run] != at_first[run] and (study.folder / f"results/runs/{run}/model").exists()
        }
        was_right = study.holds(results)
        with chdir(study.folder):
            is_stale, said = main(["status"]), capsys.readouterr().out
        output = study.call()

        assert study.holds(results), step
        if number:
            has_run = "Nothing to be done" not in output
            assert has_run == bool(is_stale) or (accident and TABLE not in said), f"{step}\n{said}\n{output}"
            assert is_stale or was_right or TABLE not in said, f"{step}\n{said}"
            assert accident or bool(is_stale) == bool(change), f"{step}\n{said}"
        made = " ".join(re.findall(r"(?:output|It also makes): ([^;\n]*)", output))
        trained = set(re.findall(r"results/runs/(\S+)/model", made))
        assert not trained & unaffected, f"{step}\n{output}"
        assert all(before[run] == at_first[run] for run in runs if study.trained.get(run) == runs[run]), step
        study.trained |= runs
        with capsys.disabled() if "ENSUE_STEPS" in os.environ else nullcontext():
            print(step, said, file=sys.stderr)
