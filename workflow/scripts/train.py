from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job, paths
from ensue.models.runs import train_run
from ensue.models.scorer import Assets

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    train, dev, folder = paths(files.train), paths(files.dev), Path(snakemake.output[0])
    assets, awaited = Assets.among(files), params.submission.predictions
    train_run(folder, params.settings, params.seed, train, dev, assets, params.code, awaited)
