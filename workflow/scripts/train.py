from pathlib import Path
from typing import TYPE_CHECKING

from ensue.execution.used_files import resumed_code
from ensue.jobs import job, paths
from ensue.models.runs import train_run
from ensue.models.scorer import Assets

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    files = snakemake.input
    train, dev, folder = paths(files.train), paths(files.dev), Path(snakemake.output[0])
    assets, awaited = Assets.among(files), snakemake.params.submission.predictions
    train_run(
        folder,
        planned.settings["settings"],
        planned.settings["seed"],
        train,
        dev,
        assets,
        resumed_code(planned),
        awaited,
        planned.access,
    )
