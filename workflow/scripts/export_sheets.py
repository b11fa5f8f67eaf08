from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.ratings.export import export_sheets

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    export_sheets(Path(snakemake.output[0]), planned.settings["evaluation"])
