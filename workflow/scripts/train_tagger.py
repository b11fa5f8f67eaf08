from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job, paths
from ensue.models.tagging.runs import train_tagger

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    files, folder = snakemake.input, Path(snakemake.output[0])
    train, dev = Path(files.train), Path(files.dev)
    train_tagger(folder, planned.settings["settings"], paths(files.checkpoint), train, dev, planned.code)
