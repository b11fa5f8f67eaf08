"""What each stage gives on fixed inputs, to compare with `stages/outputs.json`. Run it to update that.

A file is known by a digest of its text, and by a few sums over its unrounded numbers, which may differ a
little from one processor to the next.
"""

import json
import os
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow.parquet
from matplotlib.image import imread
from openpyxl import load_workbook
from safetensors.numpy import load_file

import stage_study
from ensue.execution.job_records import Place
from ensue.records.digests import digest

STORED = Path(__file__).parent / "stages/outputs.json"
# Of the numbers' length as a vector.
ROUNDING = 2e-3
# Not within an id, such as "3e45a1".
DECIMAL, UNROUNDED = (
    re.compile(rf'(?<![\w."])-?\d+(?:(?:\.\d+)?e-\d+|\.\d{{{digits},}})(?![\w"])') for digits in (1, 3)
)
# Dates, checksums, a picture's bytes, and the report's account of the machine.
INCIDENTAL = re.compile(r'\d{4}-\d\d-\d\d[T\d:+]*|sha256:\w+|base64,[^"]+|<h2 id="provenance">.*', re.S)
# Libraries write their own versions into these, or they repeat another file.
PASSED_OVER = re.compile(r".*config\.json|tokenizer.*|.*\.(pdf|zip|tgz)|\..*")


def snapshot(jobs):
    files = {name for job in jobs for name in (*job.input_files, *job.outputs)}
    return {
        "jobs": {job.outputs[0]: _described(job.resolved()) for job in jobs if job.version},
        "files": {Place().portable(name): signature(name) for name in sorted(files)},
    }


def unversioned_changes(then, now):
    """The stages that made something else of the same inputs and settings, under the same version."""
    changed = changed_files(then, now)
    return sorted(
        {
            f"{job['stage']} ({name})"
            for first, job in now["jobs"].items()
            if job == then["jobs"].get(first) and changed.isdisjoint(job["inputs"])
            for name in changed.intersection(job["outputs"])
        }
    )


def changed_files(then, now):
    return {name for name, sign in now["files"].items() if not is_alike(sign, then["files"].get(name))}


def is_alike(one, other):
    return bool(other) and one[0] == other[0] and np.allclose(one[1:], other[1:], 0, ROUNDING * one[1])


def signature(name):
    is_model = name.startswith("resources/models/")
    path = Path(json.loads(Path(name).read_text())["folder"] if is_model else name)
    texts, arrays = [], [np.zeros(0)]
    for file in sorted(filter(Path.is_file, [path, *path.rglob("*")])):
        if not PASSED_OVER.fullmatch(file.name):
            text, numbers = _read(file)
            # In JSON, 1.0 may as well come out as 0.99999994.
            inexact = DECIMAL if file.suffix.startswith(".json") else UNROUNDED
            texts.append([file.name, inexact.sub("#", text)])
            arrays += [np.array(inexact.findall(text), float), *map(np.ravel, numbers)]
    numbers = np.concatenate(arrays).astype(float)
    sums = np.random.RandomState(0).choice([-1, 1], (3, len(numbers))) @ numbers
    return [
        digest([texts, len(numbers)], 12),
        *(float(f"{each:.6g}") for each in (np.linalg.norm(numbers), *sums)),
    ]


def _read(file):
    if file.suffix in (".npz", ".safetensors"):
        arrays = dict(sorted((np.load if file.suffix == ".npz" else load_file)(file).items()))
        words = {name: each.tolist() for name, each in arrays.items() if each.dtype.kind == "U"}
        return json.dumps([list(arrays), words]), [each for name, each in arrays.items() if name not in words]
    if file.suffix == ".png":
        return "", [1 - imread(file)[..., :3].mean(2).mean(axis) for axis in (0, 1)]
    if file.suffix == ".vec":
        words, vectors = zip(*(line.split(" ", 1) for line in file.read_text().splitlines()[1:]), strict=True)
        return " ".join(words), [np.loadtxt(vectors)]
    if file.suffix == ".xlsx":
        return json.dumps([list(sheet.values) for sheet in load_workbook(file).worksheets]), []
    if file.suffix == ".parquet":
        return json.dumps(pyarrow.parquet.read_table(file).to_pylist()), []
    return INCIDENTAL.sub("", file.read_text("utf-8")), []


def _described(job):
    settings = Place().comparable(job.settings)
    for group, defaults in job.defaults.items():
        settings[group] = {key: value for key, value in settings[group].items() if value != defaults.get(key)}
    settings.get("layout", {}).pop("found", None)
    return {
        "stage": job.stage_with_kind,
        "version": job.version.number,
        "settings": digest(INCIDENTAL.sub("", json.dumps(settings, sort_keys=True))),
        "inputs": Place().portable(job.input_files),
        "outputs": list(job.outputs),
    }


def main():
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        jobs = stage_study.build()
        now, vectors = snapshot(jobs), stage_study.vectors_job(jobs).outputs[0]
        trained = Path(vectors).read_bytes()
    then = json.loads(STORED.read_text()) if STORED.exists() else {"jobs": {}, "files": {}}
    if stages := unversioned_changes(then, now):
        sys.exit("\n  ".join(["First raise these stages' versions in ensue/stages/:", *stages]))
    changed = changed_files(then, now)
    if vectors in changed:
        stage_study.STORED_VECTORS.write_bytes(trained)
    now["files"] = {name: (now if name in changed else then)["files"][name] for name in now["files"]}
    parts = (
        f'"{part}": {{\n'
        + ",\n".join(f"{json.dumps(k)}: {json.dumps(v)}" for k, v in sorted(entries.items()))
        for part, entries in now.items()
    )
    STORED.write_text("{" + "\n},\n".join(parts) + "\n}}\n")
    print(f"{len(changed)} of {len(now['files'])} files changed.")


if __name__ == "__main__":
    main()
