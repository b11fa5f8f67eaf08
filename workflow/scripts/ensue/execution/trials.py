"""Running a trial. Whatever goes wrong is written down and not raised, so that the others go on."""

import logging
import multiprocessing
import os
import random
import resource
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ensue.errors import EnsueError
from ensue.execution.environment import device
from ensue.execution.gpus import given_gpu, gpu_count
from ensue.records.files import read_json, write_json
from ensue.records.jobs import Job, Settings
from ensue.records.trials import (
    FOLDER,
    Outcome,
    Trial,
    files_under,
    is_served,
    outcome_file,
    step_name,
    workload,
)
from ensue.sources.checkpoints import checkpoint_folder, fetch_checkpoint

logger = logging.getLogger(__name__)

# The numbers of items to try. The first runs twice, as a first run also loads libraries and caches.
SIZES = (16, 64, 256, 1024, 4096)
# Larger sizes are tried until one takes this much longer than the first, so that the time for the items
# stands out from the time to load the model.
TELLING_SECONDS = 3


class Timing(NamedTuple):
    items: int
    seconds: float


def try_download(job: Job, mirror: Path | None) -> None:
    try:
        fetch_checkpoint(job.settings["name"], job.settings["pin"], mirror, Path(outcome_file(job)))
    except EnsueError as error:
        write_json(Path(outcome_file(job)), {"error": str(error)})


def try_model(trial: Trial, resources: Settings) -> None:
    """Run a trial in a process of its own, since the system may kill it for using too much memory."""
    errors = [read_json(Path(outcome_file(job))).get("error") for job in trial.downloads]
    outcome = Outcome(error=next(filter(None, errors), ""))
    if not outcome.error:
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
            try:
                outcome = pool.submit(_outcome, trial, resources).result()
            except BrokenExecutor:
                outcome.error = "Its process was killed, most likely for want of memory."
    write_json(Path(trial.file), asdict(outcome))


def _outcome(trial: Trial, resources: Settings) -> Outcome:
    try:
        with given_gpu(resources):
            speeds = _speeds(trial, gpu_count(resources))
    except EnsueError as error:
        return Outcome(str(error))
    except Exception as error:
        logger.info("The trial failed.", exc_info=True)
        return Outcome(f"{type(error).__name__}: {error}")
    on_gpu = device().startswith("cuda")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Outcome(
        device=device(),
        memory=peak >> 20,
        gpu_memory=_gpu_peak() >> 20 if on_gpu else 0,
        machine_memory=os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20,
        speeds=speeds,
    )


def _gpu_peak() -> int:
    """In bytes, over all the cards that the model was spread across."""
    cuda = sys.modules["torch"].cuda
    return sum(cuda.max_memory_reserved(card) for card in range(cuda.device_count()))


def _speeds(trial: Trial, gpus: int) -> dict[str, tuple[float, float]]:
    if not is_served(trial.steps[-1]):
        _timed(trial, SIZES[0], gpus)
    first = last = _timed(trial, SIZES[0], gpus)
    items, seconds = _total(first)
    # A server's replies cost money, so it gets only the smallest size.
    larger_sizes = SIZES[1:] if items and not is_served(trial.steps[-1]) else ()
    for size in larger_sizes:
        before, last = last, _timed(trial, size, gpus)
        if _total(last).items == _total(before).items:
            break
        if _total(last).seconds > seconds + max(seconds, TELLING_SECONDS):
            break
    speeds = {}
    for job, small, large in zip(trial.steps, first, last, strict=True):
        added = large.items - small.items
        each = max(0, large.seconds - small.seconds) / added if added else small.seconds / (small.items or 1)
        speeds[step_name(job)] = max(0, small.seconds - each * small.items), each
    return speeds


def _total(timings: Sequence[Timing]) -> Timing:
    return Timing(sum(each.items for each in timings), sum(each.seconds for each in timings))


def _timed(trial: Trial, size: int, gpus: int) -> list[Timing]:
    timings = []
    with _shrunk(trial, size) as steps:
        for job in steps:
            start = time.perf_counter()
            _run(job, gpus)
            timings.append(Timing(workload(job) or 0, time.perf_counter() - start))
            logger.info("%s: %d items in %.1f s", job.stage, *timings[-1])
    return timings


@contextmanager
def _shrunk(trial: Trial, size: int) -> Iterator[list[Job]]:
    """Yield the trial's steps, changed to run for one epoch on `size` items in a temporary folder."""
    with TemporaryDirectory(dir=FOLDER) as scratch:
        places = {job.outputs[0]: outcome_file(job) for job in trial.downloads}
        places |= {file: f"{scratch}/{file}" for job in trial.steps for file in job.outputs}
        for number, file in enumerate(each for each in trial.data if each.endswith(".jsonl")):
            lines = Path(file).read_bytes().splitlines(keepends=True)
            count = min(len(lines), size // 4 if Path(file).stem == "dev" else size)
            places[file] = f"{scratch}/{number}.jsonl"
            # The sample is random, since some files are sorted by label and in others the labels alternate.
            Path(places[file]).write_bytes(b"".join(random.Random(0).sample(lines, count)))
        yield [_moved(job, lambda file: places.get(file, file)) for job in trial.steps]


def _moved(job: Job, place: Callable[[str], str]) -> Job:
    settings = dict(job.settings)
    if "epochs" in settings.get("settings", {}):
        settings["settings"] = {**settings["settings"], "epochs": 1}
    inputs = {name: list(map(place, files_under(job, name))) for name in job.inputs}
    return replace(job, inputs=inputs, outputs=list(map(place, job.outputs)), settings=settings)


def _run(job: Job, gpus: int) -> None:
    """Do the work of the job's stage. PyTorch is imported only here, once the process has its GPU."""
    from ensue.models.encoders.jobs import encode_items
    from ensue.models.generation.generator import train_generator, write_endings
    from ensue.models.generation.translation import translate_stories
    from ensue.models.run_folders import predict, train_run
    from ensue.models.scorer import Assets
    from ensue.models.tagging.tagger import load_tagger, tag_stories, train_tagger

    files = {name: list(map(Path, files_under(job, name))) for name in job.inputs}
    one = {name: paths[0] for name, paths in files.items() if paths}
    output, settings = Path(job.outputs[0]), job.settings.get("settings", {})
    match job.stage:
        case "encode":
            shots = files.get("shots", []), job.settings.get("seed", 0)
            settings = {**settings, **job.access}
            encode_items(
                files["data"], job.settings["module"], files["checkpoints"], settings, output, None, *shots
            )
        case "train":
            assets = Assets.among(job.inputs)
            seed = job.settings["seed"]
            train_run(output, settings, seed, files["train"], files["dev"], assets, access=job.access)
        case "predict":
            # A server's replies are kept, as they are paid for. A local model's would spoil the timing.
            access = {key: value for key, value in job.access.items() if key != "replies" or is_served(job)}
            predict(one["model"], one["test"], Assets.among(job.inputs), output, (), access)
        case "train_generator":
            train_generator(output, one["start"], one["train"], files["dev"], settings, job.code, gpus)
        case "write_endings":
            write_endings(one["model"], one["test"], job.settings["decoding"], job.code, output)
        case "translate":
            translate_stories(one["stories"], one["checkpoint"], settings, job.code, output)
        case "train_tagger":
            train_tagger(output, settings, files["checkpoint"], one["train"], one["dev"])
        case "tag":
            tag_stories(load_tagger(one["model"], settings, files["checkpoint"]), files["stories"], output)
        case "measure_endings":
            from ensue.models.generation.bertscore import BertScorer

            [record] = (file for file in files["files"] if file.is_relative_to(FOLDER))
            scorer = BertScorer(
                checkpoint_folder(record), job.settings["comparison"]["bertscore"]["settings"]
            )
            scorer.f1([("She went home.", "He went home.")])
