from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job, paths
from ensue.models.feature_jobs import encode_items

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    data, checkpoints, output = paths(files.data), paths(files.checkpoints), Path(snakemake.output[0])
    encode_items(data, params.module, checkpoints, params.settings, output, params.code)
