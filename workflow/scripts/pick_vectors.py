from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job, paths
from ensue.models.word_vectors import pick_vectors

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    pick_vectors(Path(snakemake.input.source), paths(snakemake.input.data), Path(snakemake.output[0]))
