from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job, paths
from ensue.reporting.score_figures import write_score_figure

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    write_score_figure(Path(snakemake.output[0]), planned.settings["spec"], paths(snakemake.input))
