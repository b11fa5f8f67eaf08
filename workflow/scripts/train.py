from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job, paths
from ensue.models.runs import train_run
from ensue.models.scorer import Assets

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    train, dev = paths(files.train), paths(files.dev)
    train_run(Path(snakemake.output[0]), params.settings, params.seed, train, dev, Assets.among(files))
