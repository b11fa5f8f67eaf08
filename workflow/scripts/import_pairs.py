from pathlib import Path
from typing import TYPE_CHECKING

from ensue.corpora.released_pairs import read_pairs
from ensue.datasets.passages.configurations import Configuration
from ensue.jobs import job
from ensue.records.items import write_items

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    side = Configuration.named(snakemake.wildcards.configuration).side
    write_items(
        Path(snakemake.output[0]), read_pairs(Path(snakemake.input[0]), planned.settings["language"], side)
    )
