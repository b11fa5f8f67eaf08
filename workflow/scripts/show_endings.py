from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    layout = planned.settings["layout"]
    import_module(layout["module"]).write(Path(snakemake.output[0]), layout)
