from pathlib import Path
from typing import TYPE_CHECKING

from ensue.execution.gpus import gpu_count
from ensue.jobs import job, paths
from ensue.models.generation.runs import train_generator

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    files = snakemake.input
    train_generator(
        Path(snakemake.output[0]),
        Path(files.start),
        Path(files.train),
        paths(files.dev),
        planned.settings["settings"],
        planned.code,
        gpu_count(snakemake.resources),
    )
