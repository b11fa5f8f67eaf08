"""Corrections that leave most of a stage's stored results right, where making them again would take hours."""

from collections.abc import Callable
from pathlib import Path

from ensue.records.files import read_json
from ensue.records.jobs import Job

# These were always judged from their first token. A model of any other type is trained again.
_ENCODERS = {
    *("albert", "bert", "camembert", "deberta", "deberta-v2", "distilbert", "electra", "modernbert"),
    *("mpnet", "rembert", "roberta", "xlm-roberta"),
}


def is_unaffected(job: Job, recorded_version: int) -> bool:
    """Whether a result of an earlier version of its stage still stands."""
    assert job.version
    versions = range(recorded_version + 1, job.version.number + 1)
    checks = [_EXEMPTIONS.get((job.stage_with_kind, number)) for number in versions]
    return all(check is not None and check(job) for check in checks)


def _was_read_at_the_right_token(job: Job) -> bool:
    if job.settings["settings"].get("lora"):
        return True
    record = Path(job.inputs["checkpoint"][0])
    folders = [Path(job.outputs[0], "encoder")]
    if record.is_file():
        folders.append(Path(read_json(record)["folder"]))
    configurations = [folder / "config.json" for folder in folders if (folder / "config.json").is_file()]
    return bool(configurations) and read_json(configurations[0]).get("model_type") in _ENCODERS


def _model_was_deleted(job: Job) -> bool:
    """The scores are the same. They lack only the count of cut items, which is not worth a training."""
    return not Path(str(job.inputs["model"])).exists()


# By stage and version, which stored results that correction does not concern.
_EXEMPTIONS: dict[tuple[str, int], Callable[[Job], bool]] = {
    ("train/finetune", 2): _was_read_at_the_right_token,
    ("predict/finetune", 2): _model_was_deleted,
}
