from pathlib import Path
from typing import TYPE_CHECKING

from ensue.datasets.leaks import left_out
from ensue.jobs import job, paths
from ensue.models.calibration import Calibration
from ensue.models.runs import predict
from ensue.models.scorer import Assets

if TYPE_CHECKING:
    from ensue.jobs import snakemake

with job(snakemake.log[0]) as planned:
    files, awaited = snakemake.input, snakemake.params.submission.predictions
    model, test, output = Path(files.model), Path(files.test[0]), Path(snakemake.output[0])
    calibration = None
    if own := paths(files.get("calibration", [])):
        sample, training = own
        calibration = Calibration(sample, training, paths(files.get("learnt", [])))
    leaked = left_out(paths(files.get("checks", [])))
    predict(model, test, Assets.among(files), output, awaited, planned.access, calibration, leaked)
