from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.reporting.report.page import write_report

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    page, files = Path(snakemake.output.page), Path(snakemake.output.files)
    write_report(page, files, planned.settings["layout"], planned.access["gated"])
