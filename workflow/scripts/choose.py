from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.metrics.choice import choose_on_dev

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    choose_on_dev(
        planned.settings["options"], Path(snakemake.output.predictions), Path(snakemake.output.choice)
    )
