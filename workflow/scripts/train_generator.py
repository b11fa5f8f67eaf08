from pathlib import Path
from typing import TYPE_CHECKING

from ensue.execution.gpus import gpu_count
from ensue.jobs import job, paths
from ensue.models.generation.runs import train_generator

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    train_generator(
        Path(snakemake.output[0]),
        Path(files.start),
        Path(files.train),
        paths(files.dev),
        params.settings,
        params.code,
        gpu_count(snakemake.resources),
    )
