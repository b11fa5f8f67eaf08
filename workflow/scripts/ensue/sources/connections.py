"""A limit on the connections to one server, which all of a user's threads, jobs and studies share."""

import logging
import os
import tempfile
import time
from pathlib import Path
from typing import IO

from ensue.records.digests import digest

logger = logging.getLogger(__name__)

# Wikimedia allows no more connections than this from one IP address.
CONNECTIONS_PER_SERVER = 3


class ConnectionSlot:
    """Permission to open one connection. It is a file lock, so a killed job does not keep it."""

    def __init__(self, server: str) -> None:
        self.server = server
        self._file = self._take()

    def release(self) -> None:
        import fcntl

        # Closing is not enough, as a forked worker may have the file open too.
        fcntl.flock(self._file, fcntl.LOCK_UN)
        self._file.close()

    def _take(self) -> IO[str]:
        if (file := self._free_slot()) is None:
            logger.info("Waiting for one of the %d connections to %s.", CONNECTIONS_PER_SERVER, self.server)
        while file is None:
            time.sleep(0.1)
            file = self._free_slot()
        return file

    def _free_slot(self) -> IO[str] | None:
        import fcntl

        folder = Path(tempfile.gettempdir(), f"ensue-connections-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        for slot in range(CONNECTIONS_PER_SERVER):
            file = (folder / f"{digest(self.server)}-{slot}.lock").open("a")
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                file.close()
            else:
                return file
        return None
