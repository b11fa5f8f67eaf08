"""`lm_eval` and `ensue eval` on the 500 test items of Indonesian XCOPA, from the command to its last line."""

import json
import os
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import median

import numpy as np
from inputs import Inputs, Model
from turns import Timing, megabytes

from ensue.records.files import write_text
from ensue.sources.checkpoints import checkpoint_folder

HARNESS_BATCH = 32


def time_commands(inputs: Inputs, model: Model, rounds: int, cpu_time: bool) -> dict[str, Timing]:
    """Both read the model and the items from disk. Each one's result is its accuracy."""
    folder = checkpoint_folder(model.record)
    ways = {"baseline": _harness, "default": _ensue}
    runs: dict[str, list[Timing]] = {name: [] for name in ways}
    for _ in range(rounds):
        for name, way in ways.items():
            runs[name].append(way(inputs, folder, cpu_time))
    return {
        name: Timing(median(run.seconds for run in own), 0, own[-1].peak_megabytes, own[-1].results)
        for name, own in runs.items()
    }


def _harness(inputs: Inputs, model: Path, cpu_time: bool) -> Timing:
    from ensue.models import hardware

    package, folder = find_spec("lm_eval"), inputs.scratch / "harness"
    assert package and package.origin
    files = {"validation": "val", "test": "test"}
    data = {
        split: str(inputs.mirror.resolve() / f"xcopa/id/{name}.id.jsonl") for split, name in files.items()
    }
    task = {
        "include": str(Path(package.origin).with_name("tasks") / "xcopa/default_id.yaml"),
        "task": "local",
        "dataset_path": "json",
        "dataset_name": None,
        "dataset_kwargs": {"data_files": data, "cache_dir": str(folder)},
    }
    write_text(folder / "local.yaml", json.dumps(task))
    command = ["lm_eval", "--model", "hf", "--model_args", f"pretrained={model},dtype=float32"]
    command += ["--tasks", "local", "--include_path", str(folder), "--output_path", str(folder)]
    command += ["--device", hardware.device().type, "--batch_size", str(HARNESS_BATCH)]
    seconds, peak, _ = _timed(command, inputs, cpu_time)
    results = json.loads(max(folder.rglob("results_*.json")).read_text("utf-8"))["results"]
    return Timing(seconds, 0, peak, np.array([results["local"]["acc,none"]]))


def _ensue(inputs: Inputs, model: Path, cpu_time: bool) -> Timing:
    seconds, peak, printed = _timed(["ensue", "eval", "xcopa-id", str(model), "--json"], inputs, cpu_time)
    plain = json.loads(printed.splitlines()[0])
    return Timing(seconds, 0, peak, np.array([plain["value"] / 100]))


def _timed(command: list[str], inputs: Inputs, cpu_time: bool) -> tuple[float, float, str]:
    """Return the seconds that a command took, its peak memory in MB, and what it printed."""
    program = str(Path(sys.executable).with_name(command[0]))
    environment = {**os.environ, "ENSUE_MIRROR": str(inputs.mirror.resolve()), "HF_HUB_OFFLINE": "1"}
    output, errors = inputs.scratch / "output.txt", inputs.scratch / "errors.txt"
    with output.open("w") as stdout, errors.open("w") as stderr:
        start = time.perf_counter()
        process = subprocess.Popen([program, *command[1:]], env=environment, stdout=stdout, stderr=stderr)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = usage.ru_utime + usage.ru_stime if cpu_time else time.perf_counter() - start
    if status:
        raise SystemExit(f"{command[0]} failed:\n{errors.read_text('utf-8')[-2000:]}")
    return seconds, megabytes(usage), output.read_text("utf-8")
