"""Runs a plan's jobs through their scripts in this process, which spares each the import of PyTorch."""

import csv
import logging
import os
import runpy
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from ensue.execution.staleness import Staleness
from ensue.sources.download import copy_file
from ensue.studies.report import Report
from toys import ROOT, plan

# Where the rules' named outputs stand among a job's.
PLACES = {"documents": 0, "card": 0, "page": 0, "test": 0, "files": 1, "stories": 1, "report": 3}
PLACES |= {"predictions": 0, "choice": 1, "items": 0}


class Files(list):
    def __init__(self, files, named):
        super().__init__(files)
        vars(self).update(named)

    def __getitem__(self, key):
        return vars(self)[key] if isinstance(key, str) else super().__getitem__(key)

    def get(self, key, default=None):
        return vars(self).get(key, default)

    def items(self):
        return vars(self).items()


class Params(dict):
    __getattr__ = dict.__getitem__


def jobs_of(config, targets=()):
    return Report(plan(**config), targets).all_jobs()


def build(config, *targets):
    """Run what is stale or absent behind `targets`, and return those jobs."""
    jobs, done = jobs_of(config, targets), []
    assert all(map(jobs.making, targets))
    for job in jobs.behind(targets):
        if Staleness(jobs).own_cause(job) or not all(Path(file).exists() for file in job.outputs):
            run(job.resolved(), config)
            done.append(job)
    return done


def run(job, config):
    for output in job.outputs:
        Path(output).parent.mkdir(parents=True, exist_ok=True)
    if job.script == "copy":
        for source, copy in zip(job.input_files, job.outputs, strict=True):
            copy_file(Path(source), Path(copy))
            if source.endswith(".cells.csv"):
                copy_file(*(Path(name.replace(".cells.csv", ".provenance.json")) for name in (source, copy)))
        return
    places = SimpleNamespace(mirror=Path(config["mirror"]) if "mirror" in config else None)
    if job.script in ("download", "take_supplied"):
        places = plan(**config).catalogue.sources.places(job.wildcards["file"])
    snakemake = SimpleNamespace(
        rule=job.script,
        input=Files(job.input_files, job.inputs),
        output=Files(job.outputs, _output_names(job)),
        params=Params(job=job, places=places, submission=SimpleNamespace(predictions=[])),
        wildcards=SimpleNamespace(**job.wildcards),
        resources={},
        threads=1,
        log=[os.devnull],
    )
    logger = logging.getLogger("ensue")
    with mock.patch.dict(os.environ), mock.patch.multiple(logger, handlers=[], propagate=True, level=0):
        runpy.run_path(f"{ROOT}/workflow/scripts/{job.script}.py", {"snakemake": snakemake}, "__main__")


def _output_names(job):
    splits = {Path(file).stem: file for file in job.outputs if file.endswith(".jsonl")}
    if job.script == "tagged_data":
        return splits
    pairs = {file.rpartition(".")[0].rpartition(".")[2]: file for file in job.outputs}
    return {name: job.outputs[at] for name, at in PLACES.items() if at < len(job.outputs)} | splits | pairs


def table(config, name="scores/table"):
    """Build a table, and return its cells by row, column and metric."""
    build(config, f"results/{name}.csv")
    with Path(f"results/{name}.cells.csv").open(encoding="utf-8") as file:
        return {(row["row"], row["column"], row["metric"]): row for row in csv.DictReader(file)}
