from pathlib import Path
from typing import TYPE_CHECKING

from ensue.audit.neutral import keep_neutral
from ensue.jobs import job, paths

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    files, (output, card) = snakemake.input, paths(snakemake.output)
    train, encoder = (next(iter(paths(each)), None) for each in (files.train, files.checkpoint))
    keep_neutral(train, Path(files.split), planned.settings["cues"], encoder, output, card)
