from pathlib import Path
from typing import TYPE_CHECKING

from ensue.datasets.stories.rocstories import draw_stories
from ensue.jobs import job, paths

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    files = snakemake.input
    draw_stories(
        Path(files.stories), paths(files.held_out), planned.settings["spec"], Path(snakemake.output[0])
    )
