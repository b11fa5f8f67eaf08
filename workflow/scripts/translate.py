from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.models.generation.translation import translate_stories

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    files = snakemake.input
    translate_stories(
        Path(files.stories),
        Path(files.checkpoint),
        planned.settings["settings"],
        planned.code,
        Path(snakemake.output[0]),
    )
