from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.reporting.dataset_audits import write_dataset_audits

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    write_dataset_audits(Path(snakemake.output[0]), planned.settings["layout"])
