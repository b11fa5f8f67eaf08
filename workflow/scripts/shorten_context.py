from pathlib import Path
from typing import TYPE_CHECKING

from ensue.datasets.derived import shorten_split
from ensue.jobs import job

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    shorten_split(Path(snakemake.input[0]), int(snakemake.wildcards.sentences), Path(snakemake.output[0]))
