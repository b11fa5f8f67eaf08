from typing import TYPE_CHECKING

from ensue.jobs import job, paths
from ensue.reporting.run_audits import write_run_audits

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    cues, significance = (path for path in paths(snakemake.output) if path.suffixes == [".csv"])
    write_run_audits(cues, significance, planned.settings["layout"])
