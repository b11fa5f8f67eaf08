"""lm-evaluation-harness's own tasks, on local files. Run it to compare whole test sets."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import lm_eval
import numpy as np

import in_process
from ensue.records.predictions import read_predictions

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TASKS = Path(lm_eval.__file__).parent / "tasks"


def samples_of(model, task, files, limit=None):
    """Run the harness's task file `task` on `files`, by split, and return what `--log_samples` writes."""
    with TemporaryDirectory() as folder:
        source = {"data_files": {split: str(file) for split, file in files.items()}, "cache_dir": folder}
        own = {"include": str(TASKS / task), "task": "local", "dataset_path": "json", "dataset_name": None}
        Path(folder, "local.yaml").write_text(json.dumps(own | {"dataset_kwargs": source}))
        command = [sys.executable, "-m", "lm_eval", "--model", "hf", "--device", "cpu", "--tasks", "local"]
        command += ["--model_args", f"pretrained={model},dtype=float32", "--include_path", folder]
        command += ["--log_samples", "--output_path", folder, *(["--limit", str(limit)] if limit else [])]
        done = subprocess.run([*command, "--batch_size", "8"], capture_output=True, text=True)
        assert not done.returncode, done.stderr
        return list(map(json.loads, next(Path(folder).rglob("samples_*.jsonl")).read_text().splitlines()))


def xcopa_samples(model, folder, language, limit=None):
    names = {"validation": "val", "test": "test"}
    files = {split: folder / language / f"{name}.{language}.jsonl" for split, name in names.items()}
    return samples_of(model, f"xcopa/default_{language}.yaml", files, limit)


def hellaswag_samples(model, file):
    """`file` has the activity within `ctx`, and the harness's task wants it apart."""
    rows = list(map(json.loads, file.read_text("utf-8").splitlines()))
    for row in rows:
        row["activity_label"], row["ctx_a"] = row["ctx"].split(": ", 1)
        row["ctx_b"] = ""
    with TemporaryDirectory() as folder:
        (own := Path(folder, "rows.jsonl")).write_text("\n".join(map(json.dumps, rows)))
        return samples_of(model, "hellaswag/hellaswag.yaml", {"train": own, "validation": own})


def main():
    """Print how far Ensue's log-likelihoods lie from the harness's. It needs ENSUE_MIRROR and its samples."""
    mirror = Path(os.environ["ENSUE_MIRROR"]).resolve()
    file = mirror.parent / "samples/hellaswag_val_300.jsonl"
    columns = in_process.plan().catalogue.files.stories["hellaswag"]["columns"] | {"context": "ctx"}
    config = {
        "mirror": str(mirror),
        "stories": {"sample": {"language": "en", "test": str(file), "columns": columns}},
    }
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in ("xcopa-et", "xcopa-id", "xcopa-zh", "sample"):
            is_xcopa = name.startswith("xcopa")
            samples = (
                xcopa_samples(MODEL, mirror / "xcopa", name[-2:])
                if is_xcopa
                else hellaswag_samples(MODEL, file)
            )
            print(
                name,
                len(samples),
                f"items, largest difference {largest_difference(config, name, samples):.5f}",
                flush=True,
            )


def largest_difference(config, name, samples):
    """The harness's samples are read as a model of their own, which pairs their scores with Ensue's."""
    Path("samples.jsonl").write_text("".join(json.dumps(each) + "\n" for each in samples))
    models = {
        "ours": {"kind": "likelihood", "checkpoint": MODEL, "measure": "plain"},
        "theirs": {"kind": "predictions", "files": {name: "samples.jsonl"}},
    }
    in_process.table(config | {"models": models, "tables": {"scores": {"test": [name], "models": [*models]}}})
    ours, theirs = (
        read_predictions(next(Path("results/runs").glob(f"{model}-*/*/*/predictions/{name}.jsonl")))
        for model in models
    )
    assert len(ours) == len(samples)
    return np.abs(np.subtract([each.scores for each in ours], [each.scores for each in theirs])).max()


if __name__ == "__main__":
    main()
