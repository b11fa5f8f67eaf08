from pathlib import Path
from typing import TYPE_CHECKING

from ensue.corpora.pair_tables import read_pair_table
from ensue.jobs import job
from ensue.records.items import write_items

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    write_items(Path(snakemake.output[0]), read_pair_table(Path(snakemake.input[0]), **planned.settings))
