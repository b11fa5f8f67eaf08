from typing import TYPE_CHECKING

from ensue.execution.trials import try_download
from ensue.jobs import logged

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with logged(snakemake.log[0]):
    try_download(snakemake.params.job, snakemake.params.places.mirror)
