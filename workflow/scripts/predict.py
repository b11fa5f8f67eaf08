from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.models.runs import predict
from ensue.models.scorer import Assets

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    files, awaited = snakemake.input, snakemake.params.submission.predictions
    predict(Path(files.model), Path(files.test[0]), Assets.among(files), Path(snakemake.output[0]), awaited)
