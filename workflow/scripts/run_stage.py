"""Snakemake runs this for every job of every stage."""

from typing import TYPE_CHECKING

from ensue.jobs import run_job

if TYPE_CHECKING:
    from ensue.jobs import snakemake

resources = dict(snakemake.resources.items())
run_job(snakemake.params.job, snakemake.rule, snakemake.log[0], snakemake.threads, resources)
