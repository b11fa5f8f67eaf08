from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.reporting.ratings.tables import write_rating_table

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    write_rating_table(Path(snakemake.output[0]), planned.settings["layout"])
