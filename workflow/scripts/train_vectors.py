from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job, paths
from ensue.models.vector_training import train_vectors

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    train_vectors(paths(snakemake.input), planned.settings["settings"], Path(snakemake.output[0]))
