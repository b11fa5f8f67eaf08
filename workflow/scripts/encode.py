from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job, paths
from ensue.models.encoding import encode_items

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    items, checkpoint = paths(snakemake.input.data), Path(snakemake.input.checkpoint)
    encode_items(items, checkpoint, snakemake.params.settings, Path(snakemake.output[0]))
