from pathlib import Path
from typing import TYPE_CHECKING

from ensue.datasets.stories.files import build_split
from ensue.jobs import job, paths

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    stories, ids = Path(snakemake.input.stories[0]), paths(snakemake.input.ids)
    build_split(stories, ids, snakemake.wildcards.split, planned.settings["spec"], Path(snakemake.output[0]))
