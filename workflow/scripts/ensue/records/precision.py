"""Making `precision: auto` mean the same for all the jobs of a run, whichever machines they land on.

A job that uses a trained model takes the precision of its training. An encoder's jobs run side by side, as do
the seeds of a fine-tuning, so they take the precision of the first of them to start.
"""

import os
from contextlib import suppress
from pathlib import Path

from ensue.records.digests import digest
from ensue.records.files import write_text
from ensue.records.jobs import RECORDS, Settings

# These are environment variables, so that the other processes of a job see them too.
INHERITED, AGREEMENT = "ENSUE_AUTO_PRECISION", "ENSUE_PRECISION_FILE"
# This replaces a default of fp32 that the user has not stated. It means the checkpoint's own precision on a
# GPU, and fp32 elsewhere.
STORED = "stored"


def agreement_file(output: str, settings: Settings) -> Path | None:
    """Return the file in which the jobs of one encoder, or the seeds of one fine-tuning, agree."""
    if output.startswith("results/runs/") and settings.get("settings", {}).get("kind") == "finetune":
        return RECORDS / "precisions" / f"seeds-{digest(str(Path(output).parents[1]), 16)}"
    if not output.startswith("results/features/"):
        return None
    encoder = Path(output).parts[2]
    return RECORDS / "precisions" / (f"{encoder}-exact" if settings.get("exact_on_cpu") else encoder)


def agreed(file: Path) -> str:
    return file.read_text("ascii").strip() if file.is_file() else ""


def agree(file: Path, proposal: str) -> str:
    """Return the first proposal that any job has made."""
    if not agreed(file):
        draft = file.with_name(f".{os.uname().nodename}-{os.getpid()}")
        write_text(draft, f"{proposal}\n")
        # Making a hard link is atomic, on a network file system too, so only the first job succeeds. Where a
        # file system has no links, the draft is renamed instead.
        with suppress(OSError):
            file.hardlink_to(draft)
        if not agreed(file):
            draft.replace(file)
        draft.unlink(missing_ok=True)
    return agreed(file)


def settled(proposal: str) -> str:
    """The precision of this job's run. `proposal` is what this machine would choose by itself."""
    file = os.getenv(AGREEMENT)
    return os.getenv(INHERITED) or (agree(Path(file), proposal) if file else proposal)
