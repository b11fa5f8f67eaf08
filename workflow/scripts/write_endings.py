from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.models.generation.endings import write_endings

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    write_endings(
        Path(files.model), Path(files.test), params.decoding, params.code, Path(snakemake.output[0])
    )
