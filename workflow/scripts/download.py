from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.sources.download import fetch_file

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    places = snakemake.params.places
    fetch_file(snakemake.wildcards.file, places.entry, places.mirror, Path(snakemake.output[0]))
