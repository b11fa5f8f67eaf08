"""Writing the endings of test stories with a trained generator."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ensue.errors import EnsueError
from ensue.models.generation.batches import write_all
from ensue.models.generation.writer import Writer
from ensue.models.job_progress import job_progress
from ensue.records.endings import premise, save_endings
from ensue.records.files import read_json
from ensue.records.items import read_items

logger = logging.getLogger(__name__)

FORMAT = 1


def write_endings(folder: Path, test: Path, decoding: Mapping[str, Any], code: str, output: Path) -> None:
    """The model is told to write the test stories' language, whichever it was trained on."""
    run, stories = read_json(folder / "run.json"), read_items(test)
    if run["format"] > FORMAT:
        raise EnsueError(f"{folder} was written by a newer Ensue. Upgrade to read it.")
    writer, language = Writer(folder, run["settings"]), stories[0].language
    writer.set_languages(language, language)
    premises = list(map(premise, stories))
    writer.check_vocabulary(premises, language)
    logger.info("Writing %d endings on %s in %s", len(stories), writer.network.device, writer.precision)
    inputs = writer.inputs(premises, run["settings"]["input_tokens"])
    with job_progress(output, [folder, test], [], dict(decoding), code) as progress:
        save_endings(output, stories, write_all(writer, inputs, decoding, progress))
