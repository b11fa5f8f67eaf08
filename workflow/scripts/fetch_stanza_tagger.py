from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.models.tagging.stanza import fetch_stanza_tagger

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]):
    fetch_stanza_tagger(snakemake.wildcards.language, Path(snakemake.output[0]))
