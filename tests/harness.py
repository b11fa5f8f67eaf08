"""lm-evaluation-harness's own tasks, on local files."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import lm_eval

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
