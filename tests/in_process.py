"""Runs a plan's jobs in this process, which spares each the import of PyTorch."""

import csv
import json
import logging
import os
from dataclasses import replace
from pathlib import Path
from unittest import mock

from ensue.execution.staleness import Staleness
from ensue.installation import release
from ensue.jobs import run_job
from ensue.sources.download import copy_file
from ensue.studies.report import all_jobs
from toys import plan

# Snakemake's main process finds this once too. Each job would otherwise call git.
RELEASE = json.dumps(release())


def jobs_of(config, targets=()):
    return all_jobs(plan(**config), targets)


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
    if job.stage == "copy":
        for source, copy in zip(job.input_files, job.outputs, strict=True):
            copy_file(Path(source), Path(copy))
            if source.endswith(".cells.csv"):
                copy_file(*(Path(name.replace(".cells.csv", ".provenance.json")) for name in (source, copy)))
        return
    mirror = Path(config["mirror"]) if "mirror" in config else None
    if job.stage == "download":
        mirror = plan(**config).config["mirror"]
    logger = logging.getLogger("ensue")
    with mock.patch.dict(os.environ), mock.patch.multiple(logger, handlers=[], propagate=True, level=0):
        os.environ.setdefault("ENSUE_RELEASE", RELEASE)
        job = replace(job, context=replace(job.context, mirror=mirror))
        run_job(job, job.stage, os.devnull, threads=1, resources={})


def table(config, name="scores/table"):
    """Build a table, and return its cells by row, column and metric."""
    build(config, f"results/{name}.csv")
    with Path(f"results/{name}.cells.csv").open(encoding="utf-8") as file:
        return {(row["row"], row["column"], row["metric"]): row for row in csv.DictReader(file)}
