"""The job that learns the heads of the coherence measure, where the configuration has a `measure` entry."""

from ensue.errors import EnsueError
from ensue.models.coherence import ENCODER, HEADS_FILE
from ensue.records.jobs import Job
from ensue.studies.catalogue import Catalogue
from ensue.studies.models import Checkpoint
from ensue.studies.requests import Request
from ensue.studies.settings.configuration import user_files
from ensue.studies.settings.schema import check_known


def measure_request(catalogue: Catalogue) -> Request:
    settings = catalogue.config["measure"]
    if not settings:
        return Request()
    checkpoint = Checkpoint(settings.get("checkpoint", ENCODER))
    files = [file for text in settings["texts"] for file in user_files(text["path"], "measure.texts")]
    job = Job(
        "learn_measure",
        {},
        {"texts": files, "tests": _test_files(catalogue), "checkpoint": [checkpoint.file]},
        [f"results/measure/{HEADS_FILE}"],
        {
            "encoder": checkpoint.with_revision(catalogue.sources.manifest),
            "texts": settings["texts"],
            "precision": settings.get("precision", "auto"),
            "passages": settings.get("passages"),
            "apart_from": settings.get("apart_from", []),
        },
        resources={"threads": catalogue.threads},
    )
    return Request((job,), checkpoints=(checkpoint,))


def _test_files(catalogue: Catalogue) -> list[str]:
    """Every split counts, as the measure is also chosen and tested on training and development texts."""
    datasets = catalogue.datasets | catalogue.texts.by_name
    names = catalogue.config["measure"].get("apart_from", [])
    check_known("measure.apart_from", "dataset", names, datasets)
    files = []
    for name in names:
        for split in datasets[name].splits:
            if reason := datasets[name].why_absent(split):
                raise EnsueError(f"measure.apart_from: {reason}")
            files.append(datasets[name].file(split))
    return files
