from pathlib import Path
from typing import TYPE_CHECKING

from ensue.datasets.leaks import refuse_leaks
from ensue.jobs import job, paths
from ensue.models.generation.runs import write_endings

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    files = snakemake.input
    refuse_leaks(paths(files.checks))
    write_endings(
        Path(files.model),
        Path(files.test),
        planned.settings["decoding"],
        planned.code,
        Path(snakemake.output[0]),
    )
