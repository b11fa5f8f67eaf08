"""Training a generator into a run's folder, and writing endings with it."""

import logging
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs

from ensue.datasets.derived import sample
from ensue.errors import EnsueError
from ensue.models import hardware
from ensue.models.generation.settings import Decoding, GeneratorSettings
from ensue.models.generation.training import Finetuning
from ensue.models.generation.writer import Writer, write_all
from ensue.models.progress import job_progress
from ensue.models.run_folders import read_run, write_run
from ensue.models.training.launcher import launch
from ensue.records.endings import premise, read_open_ended, save_endings
from ensue.sources.checkpoints import checkpoint_folder

logger = logging.getLogger(__name__)

DISTRIBUTED = [
    # The others wait while the main process writes the dev endings.
    InitProcessGroupKwargs(timeout=timedelta(hours=1)),
    # Layer drop leaves some weights without a gradient.
    DistributedDataParallelKwargs(find_unused_parameters=True, broadcast_buffers=False),
]


def train_generator(
    folder: Path,
    start: Path,
    train: Path,
    dev: Sequence[Path],
    settings: GeneratorSettings,
    code: str,
    gpus: int = 1,
) -> None:
    """`start` is an earlier run's folder, or the record of a pretrained model."""
    on_cpu = hardware.device().type == "cpu"
    if not on_cpu and torch.cuda.device_count() < gpus:
        raise EnsueError(f"`generation.gpus` is {gpus}, but this job sees {torch.cuda.device_count()}.")
    # This call lets the job's record say what `auto` meant, since the record is written by this process.
    hardware.choose_precision(settings["precision"])
    earlier, records = ([start], []) if start.is_dir() else ([], [start])
    with job_progress(folder, [*earlier, train, *dev], records, settings, code) as progress:
        model = start if earlier else checkpoint_folder(start)
        launch(gpus, _train, folder, model, train, dev, settings, progress, on_cpu)


def _train(
    folder: Path,
    model: Path,
    train: Path,
    dev: Sequence[Path],
    settings: GeneratorSettings,
    progress: Path,
    on_cpu: bool,
) -> None:
    accelerator = Accelerator(
        device_placement=False, mixed_precision="no", cpu=on_cpu, kwargs_handlers=DISTRIBUTED
    )
    stories, held_out = read_open_ended(train), read_open_ended(*dev)
    torch.manual_seed(settings["seed"])
    writer = Writer(model, settings)
    logger.info(
        "Fine-tuning on %d stories on %s in %s", len(stories), writer.network.device, writer.precision
    )
    checked = sample(held_out, settings["dev_items"] or len(held_out))
    chosen = Finetuning(writer, settings, stories, accelerator).run(checked, progress)
    if accelerator.is_main_process:
        writer.network.save_pretrained(folder)
        writer.tokenizer.save_pretrained(folder)
        used = {"device": writer.network.device.type, "precision": writer.precision}
        write_run(folder, settings=settings, chosen={**chosen, **used})
    accelerator.end_training()


def write_endings(folder: Path, test: Path, decoding: Decoding, code: str, output: Path) -> None:
    """The model is told to write the test stories' language, whichever it was trained on."""
    settings, stories = read_run(folder)["settings"], read_open_ended(test)
    writer, language = Writer(folder, settings), stories[0].language
    writer.set_languages(language, language)
    writer.check_vocabulary(list(map(premise, stories)), language)
    if decoding.get("language_token_first") and not settings.get("language_token_first"):
        logger.warning(
            "`decoding.language_token_first` starts the decoder with the language token, but %s was not "
            "trained to. Set `generator.language_token_first` in its place.",
            folder,
        )
    logger.info("Writing %d endings on %s in %s", len(stories), writer.network.device, writer.precision)
    inputs = writer.premises(stories, settings["input_tokens"])
    with job_progress(output, [folder, test], [], decoding, code) as progress:
        save_endings(output, stories, write_all(writer, inputs, decoding, progress))
