from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.reporting.score_tables import write_score_table

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    write_score_table(Path(snakemake.output[0]), planned.settings["layout"])
