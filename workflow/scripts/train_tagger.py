from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job, paths
from ensue.models.tagging.runs import train_tagger

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    files, folder = snakemake.input, Path(snakemake.output[0])
    train_tagger(
        folder, snakemake.params.settings, paths(files.checkpoint), Path(files.train), Path(files.dev)
    )
