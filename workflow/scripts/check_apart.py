from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ensue.datasets.leaks import check_leaks
from ensue.jobs import job, paths

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    files, output, search = snakemake.input, Path(snakemake.output[0]), None
    if records := paths(files.get("checkpoint", [])):
        from ensue.audit.translations import translated_items  # It imports PyTorch.

        search = partial(translated_items, records[0])
    check_leaks(paths(files.train), paths(files.ids), Path(files.test), output, search, **planned.settings)
