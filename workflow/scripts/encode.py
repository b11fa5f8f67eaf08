from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job, paths
from ensue.models.feature_jobs import encode_items

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    encode_items(
        paths(files.data), params.module, paths(files.checkpoints), params.settings, Path(snakemake.output[0])
    )
