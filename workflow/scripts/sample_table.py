from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.reporting.pair_samples import write_pair_samples

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    write_pair_samples(Path(snakemake.output[0]), planned.settings["layout"])
