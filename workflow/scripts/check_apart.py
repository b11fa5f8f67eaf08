from pathlib import Path
from typing import TYPE_CHECKING

from ensue.datasets.leaks import check_apart
from ensue.jobs import job, paths

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    files = snakemake.input
    check_apart(paths(files.train), paths(files.ids), Path(files.test), Path(snakemake.output[0]))
