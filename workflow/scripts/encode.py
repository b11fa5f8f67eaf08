from pathlib import Path
from typing import TYPE_CHECKING

from ensue.jobs import job, paths
from ensue.models.encoders.jobs import encode_items

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    files = snakemake.input
    data, checkpoints, output = paths(files.data), paths(files.checkpoints), Path(snakemake.output[0])
    module, settings = planned.settings["module"], {**planned.settings["settings"], **planned.access}
    shots = paths(files.get("shots", [])), planned.settings.get("seed", 0)
    encode_items(data, module, checkpoints, settings, output, planned.code, *shots)
