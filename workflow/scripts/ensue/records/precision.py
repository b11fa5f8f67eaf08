"""One meaning of `precision: auto` for all the jobs of a run, whichever machines they land on.

A job that uses a trained model follows its training. An encoder's jobs run side by side, as do the seeds
of a fine-tuning, so they follow the first of them to start.
"""

import os
from contextlib import suppress
from pathlib import Path

from ensue.records.digests import digest
from ensue.records.files import write_text
from ensue.records.jobs import RECORDS, Settings

# Variables, so that the other processes of a job see them too.
INHERITED, AGREEMENT = "ENSUE_AUTO_PRECISION", "ENSUE_PRECISION_FILE"
# What a default of fp32 means where the user has not stated it: the checkpoint's own on a GPU, else fp32.
STORED = "stored"


def agreement_file(output: str, settings: Settings) -> Path | None:
    """Where the jobs of the encoder that makes `output` agree, or all the seeds of its fine-tuning."""
    if output.startswith("results/runs/") and settings.get("settings", {}).get("kind") == "finetune":
        return RECORDS / "precisions" / f"seeds-{digest(str(Path(output).parents[1]), 16)}"
    if not output.startswith("results/features/"):
        return None
    return RECORDS / "precisions" / (Path(output).parts[2] + "-exact" * bool(settings.get("exact_on_cpu")))


def agreed(file: Path) -> str:
    return file.read_text("ascii").strip() if file.is_file() else ""


def agree(file: Path, proposal: str) -> str:
    """Return the first proposal that any job has made."""
    if not agreed(file):
        draft = file.with_name(f".{os.uname().nodename}-{os.getpid()}")
        write_text(draft, f"{proposal}\n")
        # A link is made whole or not at all, on a network's file system too. Some others have no links.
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
