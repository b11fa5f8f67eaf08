from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.ratings.returned import collect_answers

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    collect_answers(Path(snakemake.output[0]), planned.settings["settings"], strict=False)
