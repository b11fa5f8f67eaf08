from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.sources.dumps import find_dump

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    find_dump(planned.settings["wanted"], Path(snakemake.output[0]))
