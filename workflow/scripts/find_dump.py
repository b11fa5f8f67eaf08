from pathlib import Path
from typing import TYPE_CHECKING

from ensue.corpora.wikipedia.releases import find_dump
from ensue.jobs import job

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    find_dump(planned.settings["wanted"], Path(snakemake.output[0]))
