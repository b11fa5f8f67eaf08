from pathlib import Path
from typing import TYPE_CHECKING

from ensue.datasets.derived import sample
from ensue.jobs import job
from ensue.records.items import read_items, write_items

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    items = read_items(Path(snakemake.input[0]))
    is_train = snakemake.wildcards.split == "train"
    write_items(
        Path(snakemake.output[0]), sample(items, int(snakemake.wildcards.size)) if is_train else items
    )
