"""Getting files and models. These need the network, which a cluster's compute nodes may lack."""

import shutil

from ensue.records.jobs import Job
from ensue.records.stages import BY_CONTENT, stage

# Downloads start first, so that a missing network is reported before any long job.
FILE_PRIORITY, MODEL_PRIORITY = 10, 5


@stage(version=BY_CONTENT, outputs=["resources/downloads/{file}"], node="login", priority=FILE_PRIORITY)
def download(job: Job) -> None:
    """Get a pinned file from the mirror, or else from its address."""
    from ensue.sources.download import fetch_file

    fetch_file(job.wildcards["file"], job.access["entry"], job.context.mirror, job.output)


@stage(version=BY_CONTENT, outputs=["resources/downloads/{file}"], node="login")
def take_supplied(job: Job) -> None:
    """Copy a gated file that the user brought. The original is never an output, so it is never deleted."""
    from ensue.sources.download import copy_file

    copy_file(job.access["supplied"], job.output)


@stage(
    version=BY_CONTENT,
    outputs=["resources/downloads/wikipedia/{record}.json"],
    node="login",
    priority=FILE_PRIORITY,
)
def find_dump(job: Job) -> None:
    """Choose a dated Wikipedia dump. The choice stands until this file is deleted."""
    from ensue.corpora.wikipedia.releases import find_dump

    find_dump(job.settings["wanted"], job.output)


@stage(version=BY_CONTENT, outputs=["resources/models/{record}.json"], node="login", priority=MODEL_PRIORITY)
def fetch_model(job: Job) -> None:
    """Get a pretrained model, and record its revision and folder."""
    from ensue.sources.checkpoints import fetch_checkpoint

    fetch_checkpoint(job.settings["name"], job.settings["pin"], job.context.mirror, job.output)


@stage(
    version=BY_CONTENT,
    outputs=["resources/models/stanza/{language}/"],
    node="login",
    priority=MODEL_PRIORITY,
)
def fetch_stanza(job: Job) -> None:
    """Get Stanza's sentence splitter for a language."""
    from ensue.corpora.segmentation.stanza_tokenizer import fetch

    language, mirror = job.wildcards["language"], job.context.mirror
    if mirror and (mirror / "stanza" / language).is_dir():
        shutil.copytree(mirror / "stanza" / language, job.output, dirs_exist_ok=True)
    else:
        fetch(language, job.output)


@stage(
    version=BY_CONTENT,
    outputs=["resources/models/stanza-pos-{language}/"],
    node="login",
    priority=MODEL_PRIORITY,
)
def fetch_stanza_tagger(job: Job) -> None:
    """Get Stanza's part-of-speech model for a language."""
    from ensue.models.tagging.stanza import fetch_stanza_tagger

    fetch_stanza_tagger(job.wildcards["language"], job.output)
