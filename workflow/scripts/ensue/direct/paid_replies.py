"""A server's replies cost money, so they outlast a direct call that fails or is interrupted.

They do not outlast one that finishes, since the server may have another model under the same name next time.
"""

import fcntl
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ensue.records.digests import digest
from ensue.studies.requests import Scoring

logger = logging.getLogger(__name__)


@contextmanager
def kept_until_done(scorings: list[Scoring], is_saved: bool) -> Iterator[dict[str, str]]:
    """Yield the folder for each served model's replies, by the name that a study has for it."""
    cache = Path(os.getenv("XDG_CACHE_HOME") or "~/.cache").expanduser() / "ensue" / "replies"
    tests = sorted({each.test.folder for each in scorings})
    served = {
        each.run.model.replies: each.run.model for each in scorings if "endpoint" in each.run.model.access
    }
    folders = {}
    for name, model in served.items():
        # A call on other data must not delete what this one has paid for.
        folders[name] = cache / f"{Path(name).name}-{digest([model.access['endpoint'], tests])}"
        if _has_replies(folders[name]):
            logger.warning(
                "Going on with the replies of %s that an unfinished call left in %s. If the server now has "
                "another model under this name, set `model_version`.",
                model.settings["model"],
                folders[name],
            )
    if folders and not is_saved:
        logger.warning(
            "The server's replies are not kept once this call has finished, so another call asks again. "
            "--save FOLDER, or `save` in Python, keeps them."
        )
    try:
        yield {name: str(folder) for name, folder in folders.items()}
    except BaseException:
        for folder in filter(_has_replies, folders.values()):
            logger.warning("The replies so far are in %s. The same call goes on from there.", folder)
        raise
    for folder in folders.values():
        _remove(folder)


def _has_replies(folder: Path) -> bool:
    return any(folder.glob("*.jsonl"))


def _remove(folder: Path) -> None:
    """Another call that is still asking holds the lock, and removes the folder when it is done."""
    with suppress(BlockingIOError, FileNotFoundError), (folder / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        shutil.rmtree(folder)
