from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job
from ensue.records.files import write_text

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    write_text(Path(snakemake.output[0]), "\n\n".join(planned.settings["entries"]) + "\n")
