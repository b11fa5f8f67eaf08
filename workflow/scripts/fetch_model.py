from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.sources.checkpoints import fetch_checkpoint

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    fetch_checkpoint(
        planned.settings["name"],
        planned.settings["pin"],
        snakemake.params.places.mirror,
        Path(snakemake.output[0]),
    )
