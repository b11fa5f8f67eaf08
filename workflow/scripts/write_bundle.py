from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.reporting.bundle import write_bundle

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    write_bundle(Path(snakemake.output[0]), planned.settings["layout"], **planned.access)
