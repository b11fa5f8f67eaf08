"""Corrections that leave most of a stage's stored results right, where making them again would take hours."""

from collections.abc import Callable
from pathlib import Path

from ensue.records.files import read_json
from ensue.records.jobs import Job, Settings
from ensue.sources.checkpoints import recorded_folder

# Encoders were always judged from their first token, rightly. A model of any other type is trained again.
_ENCODERS = {
    "albert",
    "bert",
    "camembert",
    "deberta",
    "deberta-v2",
    "distilbert",
    "electra",
    "modernbert",
    "mpnet",
    "rembert",
    "roberta",
    "xlm-roberta",
}
# These are known to be encoders even if their files have left the cache.
_PAPERS_ENCODERS = {
    "google-bert/bert-base-multilingual-uncased",
    "indolem/indobert-base-uncased",
    "FacebookAI/xlm-roberta-base",
    "FacebookAI/roberta-base",
    "bertin-project/bertin-roberta-base-spanish",
    "almanach/camembert-base",
    "idb-ita/gilberto-uncased-from-camembert",
    "josu/roberta-pt-br",
}


def is_unaffected(job: Job, recorded_version: int) -> bool:
    """Whether a result of an earlier version of its stage still stands."""
    assert job.version
    versions = range(recorded_version + 1, job.version.number + 1)
    checks = [_EXEMPTIONS.get((job.stage_with_kind, number)) for number in versions]
    return all(check is not None and check(job) for check in checks)


def _was_read_at_the_right_token(job: Job) -> bool:
    settings = job.settings["settings"]
    if settings.get("lora") or settings["checkpoint"] in _PAPERS_ENCODERS:
        return True
    folders: list[Path | None] = [job.output / "encoder"]
    if (record := job.path("checkpoint")).is_file():
        folders.append(recorded_folder(record, read_json(record)))
    files = [folder / "config.json" for folder in folders if folder]
    return any(_is_encoder(read_json(file)) for file in files if file.is_file())


def _is_encoder(configuration: Settings) -> bool:
    is_masked = any(name.endswith("ForMaskedLM") for name in configuration.get("architectures") or [])
    return is_masked or configuration.get("model_type") in _ENCODERS


def _model_was_deleted(job: Job) -> bool:
    """The scores are the same. They lack only the count of cut items, which is not worth a training."""
    return not Path(str(job.inputs["model"])).exists()


# For a stage and a version, a test of whether a stored result is unaffected by that correction.
_EXEMPTIONS: dict[tuple[str, int], Callable[[Job], bool]] = {
    ("train/finetune", 2): _was_read_at_the_right_token,
    ("predict/finetune", 2): _model_was_deleted,
}
