from typing import TYPE_CHECKING

from ensue.jobs import job, paths
from ensue.models.generation.measuring import measure_endings

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    measure_endings(planned.settings["comparison"], *paths(snakemake.output))
