"""Training a generator into a run's folder. As a program, one more process of such a training."""

import json
import logging
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch

from ensue.datasets.derived import sample
from ensue.errors import EnsueError
from ensue.models.generation.endings import FORMAT
from ensue.models.generation.team import Team
from ensue.models.generation.training import Training
from ensue.models.generation.writer import Writer
from ensue.models.job_progress import job_progress
from ensue.records.files import write_json
from ensue.records.items import read_items
from ensue.sources.checkpoints import checkpoint_folder

logger = logging.getLogger(__name__)


def train_generator(
    folder: Path,
    start: Path,
    train: Path,
    dev: Sequence[Path],
    settings: Mapping[str, Any],
    code: str,
    gpus: int = 1,
) -> None:
    """`start` is an earlier run's folder, or the record of a pretrained model."""
    if 0 < torch.cuda.device_count() < gpus:
        raise EnsueError(f"`generation.gpus` is {gpus}, but this job sees {torch.cuda.device_count()}.")
    earlier, records = ([start], []) if start.is_dir() else ([], [start])
    with (
        job_progress(folder, [*earlier, train, *dev], records, dict(settings), code) as progress,
        ExitStack() as stack,
    ):
        assert progress
        work = {
            "model": str(start if earlier else checkpoint_folder(start)),
            "train": str(train),
            "dev": list(map(str, dev)),
            "settings": dict(settings),
            "progress": str(progress),
            "size": max(gpus, 1),
        }
        (progress / "team").unlink(missing_ok=True)
        for rank in range(1, gpus):
            # Not multiprocessing, which would run the job's script again in each process.
            other = subprocess.Popen([sys.executable, "-m", __name__, str(rank), json.dumps(work)])
            stack.callback(other.wait)
            stack.callback(other.kill)
        writer, chosen = _take_part(0, work)
        writer.network.save_pretrained(folder)
        writer.tokenizer.save_pretrained(folder)
        chosen |= {"device": writer.network.device.type, "precision": writer.precision}
        # Written last: a folder with this file is complete.
        write_json(folder / "run.json", {"format": FORMAT, "settings": dict(settings), "chosen": chosen})


def _take_part(rank: int, work: Mapping[str, Any]) -> tuple[Writer, dict[str, Any]]:
    team, progress, settings = Team(rank, work["size"]), Path(work["progress"]), work["settings"]
    train, dev = read_items(Path(work["train"])), read_items(*map(Path, work["dev"]))
    with team.joined(progress / "team"):
        torch.manual_seed(settings["seed"])
        writer = Writer(Path(work["model"]), settings)
        logger.info(
            "Fine-tuning on %d stories on %s in %s", len(train), writer.network.device, writer.precision
        )
        return writer, Training(writer, train, sample(dev, settings["dev_items"] or len(dev)), team).run(
            progress
        )


if __name__ == "__main__":
    _take_part(int(sys.argv[1]), json.loads(sys.argv[2]))
