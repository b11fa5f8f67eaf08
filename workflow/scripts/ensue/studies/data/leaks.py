"""The jobs that look for a training set in a test set, and what a table says of them."""

from collections.abc import Collection, Iterable

from ensue.corpora.languages import same_language
from ensue.records.cues import ENCODER_NAME
from ensue.records.jobs import Files, Job, Resources, Settings
from ensue.studies.data.datasets import LeakCheck
from ensue.studies.models import Checkpoint

# The rule in audit/translations.py was chosen for this model, so `audit.encoder` does not replace it.
ENCODER = Checkpoint("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
# The languages that the encoder's model card lists.
ENCODER_LANGUAGES = (
    *("ar", "bg", "ca", "cs", "da", "de", "el", "en", "es", "et", "fa", "fi", "fr", "gl", "gu", "he", "hi"),
    *("hr", "hu", "hy", "id", "it", "ja", "ka", "ko", "ku", "lt", "lv", "mk", "mn", "mr", "ms", "my", "nb"),
    *("nl", "pl", "pt", "ro", "ru", "sk", "sl", "sq", "sr", "sv", "th", "tr", "uk", "ur", "vi", "zh"),
)


def leak_job(check: LeakCheck, skip: Collection[str], threads: int) -> Job:
    inputs: dict[str, Files] = dict(check.inputs)
    settings: Settings = {}
    resources: Resources = {}
    if encoders_for([check], skip):
        inputs["checkpoint"] = [ENCODER.file]
        settings = {"is_search_reliable": not _unknown_languages(check)}
        resources = {"threads": threads, "runtime": 120}
    wildcards = {"dataset": check.test.folder, "train": check.train.folder}
    return Job("check_apart", wildcards, inputs, [check.file], settings, resources=resources)


def encoders_for(checks: Iterable[LeakCheck], skip: Collection[str]) -> list[Checkpoint]:
    is_needed = ENCODER_NAME not in skip and any(map(_may_be_translation, checks))
    return [ENCODER] if is_needed else []


def how_checked(checks: Iterable[LeakCheck], skip: Collection[str]) -> list[str]:
    """Clauses for a cell's `setup`. Only where a translation could leak is there anything to say."""
    clauses = []
    for check in filter(_may_be_translation, checks):
        if ENCODER_NAME in skip:
            clauses.append("checked for leaks by ids and wording alone, which misses translations")
        elif unknown := _unknown_languages(check):
            clauses.append(
                "checked for translated training items by multilingual embeddings, "
                f"which miss most in {' and '.join(unknown)}"
            )
        else:
            clauses.append("checked for translated training items by multilingual embeddings")
    return list(dict.fromkeys(clauses))


def _languages(check: LeakCheck) -> tuple[str, str]:
    """Ensue's own translations are compared through their originals."""
    return check.train.untranslated().language, check.test.untranslated().language


def _may_be_translation(check: LeakCheck) -> bool:
    """A released translation may also meet another translation of its stories, in its own language."""
    return not same_language(*_languages(check)) or bool(check.train.untranslated().id_files)


def _unknown_languages(check: LeakCheck) -> list[str]:
    return [
        language
        for language in dict.fromkeys(_languages(check))
        if not any(same_language(language, known) for known in ENCODER_LANGUAGES)
    ]
