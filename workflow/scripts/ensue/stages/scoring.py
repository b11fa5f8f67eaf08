"""Training scorers, and predicting with them."""

from ensue.records.jobs import Job
from ensue.records.stages import Version, stage
from ensue.stages.reasons import GROUPS, WORDS

_FOLDS = f"cross-validation keeps groups together and places the threshold of pairs, and {GROUPS}"
_THRESHOLD = "thresholds are learnt from labelled training pairs, and never from test pairs"


@stage(
    # A study's own kinds keep this version. Their code is an input, so an edit is noticed.
    version=Version(1),
    kinds={
        "bilstm": Version(1),
        "coherence": Version(1),
        "cosine": Version(2, WORDS),
        "cues": Version(4, _FOLDS),
        "finetune": Version(2, "a causal model is judged from its last token"),
        "frozen": Version(4, _FOLDS),
        "likelihood": Version(3, _THRESHOLD),
        "overlap": Version(2, WORDS),
        "predictions": Version(1),
        "prompt": Version(1),
        "words": Version(1),
    },
    inputs=["train", "dev", "checkpoint", "features", "vectors", "sampled_from", "code"],
    outputs=["results/runs/{run}/model/"],
    node="compute",
    # Enough for a light scorer. A kind states more in its `job`.
    resources={"threads": 1, "gpu": 0, "mem_mb": 2000, "runtime": 20},
)
def train(job: Job) -> None:
    """Fit one model to one training set with one seed."""
    from ensue.execution.used_files import resumed_code
    from ensue.models.run_folders import train_run
    from ensue.models.scorer import Assets

    train_run(
        job.output,
        job.settings["settings"],
        job.settings["seed"],
        job.paths("train"),
        job.paths("dev"),
        Assets.among(job.inputs),
        resumed_code(job),
        job.context.awaited_predictions,
        job.access,
    )


@stage(
    version=Version(1),
    kinds={
        "bilstm": Version(1),
        "coherence": Version(1),
        "cosine": Version(2, WORDS),
        "cues": Version(3, _THRESHOLD),
        "finetune": Version(2, "it counts the items that were cut"),
        "frozen": Version(3, _THRESHOLD),
        "likelihood": Version(3, _THRESHOLD),
        "overlap": Version(2, WORDS),
        "predictions": Version(2, "it tells answers to an export from answers to your own file"),
        "prompt": Version(2, "it reads each reply by stricter rules, and asks again where one is unclear"),
        "words": Version(1),
    },
    inputs=[
        *("model", "test", "checks", "calibration", "learnt"),
        *("checkpoint", "features", "vectors", "answers", "listed"),
    ],
    outputs=["results/runs/{run}/predictions/{dataset}.jsonl"],
    node="compute",
    resources={"threads": 1, "gpu": 0, "mem_mb": 2000, "runtime": 20},
    # It runs before the next training, so that temporary models do not pile up.
    priority=1,
)
def predict(job: Job) -> None:
    """Score a test set with a trained run."""
    from ensue.datasets.leaks import left_out
    from ensue.models.calibration import Calibration
    from ensue.models.run_folders import predict
    from ensue.models.scorer import Assets

    calibration = None
    if job.paths("calibration"):
        sample, training = job.paths("calibration")
        calibration = Calibration(sample, training, job.paths("learnt"))
    predict(
        job.path("model"),
        job.path("test"),
        Assets.among(job.inputs),
        job.output,
        job.context.awaited_predictions,
        job.access,
        calibration,
        left_out(job.paths("checks")),
    )


@stage(
    version=Version(1),
    inputs=["files"],
    outputs=["results/runs/{run}/{dataset}.jsonl", "results/runs/{run}/{dataset}.choice.json"],
)
def choose(job: Job) -> None:
    """Take the predictions of the settings that score best on dev."""
    from ensue.metrics.choice import choose_on_dev

    predictions, choice = job.output_paths
    choose_on_dev(job.settings["options"], predictions, choice)
