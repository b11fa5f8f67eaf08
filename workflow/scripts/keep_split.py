from pathlib import Path
from typing import TYPE_CHECKING

from ensue.datasets.kept_splits import keep_split
from ensue.jobs import job

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    keep_split(planned.settings, Path(snakemake.output[0]))
