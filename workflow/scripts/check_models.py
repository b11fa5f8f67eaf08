from typing import TYPE_CHECKING

from ensue.jobs import job, paths
from ensue.sources.checkpoints import checkpoint_folder

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    for record in paths(snakemake.params.models):
        checkpoint_folder(record)
