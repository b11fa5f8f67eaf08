from pathlib import Path
from typing import TYPE_CHECKING

from ensue.datasets.export.hub import export_dataset
from ensue.jobs import job

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    export_dataset(Path(snakemake.output.card).parent, planned.settings["layout"])
