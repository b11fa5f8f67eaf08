from pathlib import Path
from typing import TYPE_CHECKING

from ensue.datasets.leaks import check_leaks
from ensue.jobs import job, paths

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    files = snakemake.input
    check_leaks(paths(files.train), paths(files.ids), Path(files.test), Path(snakemake.output[0]))
