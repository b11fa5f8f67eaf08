from pathlib import Path
from typing import TYPE_CHECKING

from ensue.corpora.tagged_text import read_tagged_text
from ensue.jobs import job
from ensue.records.tagged import write_tagged

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    for split, output in snakemake.output.items():
        source, settings = Path(snakemake.input[split]), planned.settings
        write_tagged(Path(output), read_tagged_text(source, settings["entities"], settings["language"]))
