"""What is worked out once for a dataset, and shared by all the runs that use it."""

from ensue.records.jobs import Job
from ensue.records.stages import Version, stage
from ensue.stages.reasons import WORDS

_CUTS = "a candidate that fits the model is read whole, and what is cut is counted"


@stage(
    version=Version(1),
    kinds={
        "cues": Version(2, _CUTS),
        "frozen": Version(2, _CUTS),
        "likelihood": Version(3, "shots must fit the model, and what is cut is counted"),
    },
    inputs=["data", "checkpoints", "shots"],
    outputs=["results/features/{encoder}/{dataset}/{part}.npz"],
    node="compute",
    resources={"mem_mb": 6000, "runtime": 120},
)
def encode(job: Job) -> None:
    """Run a frozen encoder over a dataset once, for every run that uses it."""
    from ensue.models.encoders.jobs import encode_items

    encode_items(
        job.paths("data"),
        job.settings["module"],
        job.paths("checkpoints"),
        {**job.settings["settings"], **job.access},
        job.output,
        job.code,
        job.paths("shots"),
        job.settings.get("seed", 0),
        job.context.loaded,
    )


@stage(
    version=Version(2, WORDS),
    inputs=["texts"],
    outputs=["results/vectors/{vectors}/trained.vec"],
    node="compute",
    resources={"mem_mb": 4000, "runtime": 600},
)
def train_vectors(job: Job) -> None:
    """Train fastText vectors from plain text."""
    from ensue.models.vector_training import train_vectors

    train_vectors(job.paths("texts"), job.settings["settings"], job.output)


@stage(
    version=Version(2, WORDS),
    inputs=["source", "data"],
    outputs=["results/vectors/{vectors}/{dataset}/{part}.npz"],
    node="compute",
    resources={"runtime": 60},
)
def pick_vectors(job: Job) -> None:
    """Keep the vectors of a dataset's words."""
    from ensue.models.word_vectors import pick_vectors

    pick_vectors(job.path("source"), job.paths("data"), job.output)
