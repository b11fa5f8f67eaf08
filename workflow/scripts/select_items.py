from pathlib import Path
from typing import TYPE_CHECKING

from ensue.datasets.derived import select
from ensue.jobs import job
from ensue.records.items import read_items, write_items

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    write_items(Path(snakemake.output[0]), select(read_items(Path(snakemake.input[0])), **planned.settings))
