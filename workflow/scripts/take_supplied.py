from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.sources.download import copy_file

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    copy_file(snakemake.params.places.supplied, Path(snakemake.output[0]))
