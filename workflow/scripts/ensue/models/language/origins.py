"""What shows which model gave a server's replies, so that one score never mixes two."""

import logging
import re
import time
from collections.abc import Mapping
from pathlib import Path
from threading import Lock
from typing import Any

from ensue.errors import EnsueError
from ensue.records.files import read_json, write_json

logger = logging.getLogger(__name__)

# Signs of a model, by their names: its address, its fingerprint and the like.
Origin = Mapping[str, str]
FILE = "server.json"
ADDRESS, NAME, FINGERPRINT = "address", "reported name", "system_fingerprint"
# These fields of a /models entry change while the weights stay the same.
_INCIDENTAL = ("object", "permission", "pricing", "top_provider", "status", "state", "max_model_len", "n_ctx")
# vLLM and llama.cpp give the time of the request as `created`. Such a time is no sign of a model.
_JUST_NOW, _CLOCK_TOLERANCE = "just now", 3600
_DATED = re.compile(r"(?<!\d)20\d\d-?[01]\d-?[0-3]\d(?!\d)")


def address_origin(address: str) -> Origin:
    return {ADDRESS: address.rstrip("/")}


def completion_origin(completion: Mapping[str, Any]) -> Origin:
    signs = {NAME: completion.get("model"), FINGERPRINT: completion.get("system_fingerprint")}
    return {name: str(value) for name, value in signs.items() if value}


def listed_origin(entries: list[dict[str, Any]], model: str) -> Origin:
    """A server with just one model may answer to any name."""
    own = [entry for entry in entries if entry.get("id") == model] or entries
    if len(own) != 1:
        return {}
    # llama.cpp describes its weights under `meta`.
    fields = own[0] | (own[0].get("meta") or {})
    entry = {name: value for name, value in fields.items() if value and name not in (*_INCIDENTAL, "meta")}
    created = entry.get("created")
    if isinstance(created, int | float) and abs(created - time.time()) < _CLOCK_TOLERANCE:
        entry["created"] = _JUST_NOW
    return {f"`{name}` in /models": str(value) for name, value in entry.items()}


class KnownOrigins:
    """The signs of the model whose replies a folder holds. They are those that came with its first reply,
    and those that the user has declared to be of the same model.
    """

    def __init__(self, folder: Path, model: str, is_declared_same: bool) -> None:
        self._file, self._model, self._is_declared_same = folder / FILE, model, is_declared_same
        self._lock = Lock()
        try:
            self._known: dict[str, list[str]] = read_json(self._file) if self._file.exists() else {}
        except ValueError:
            raise EnsueError(
                f"{self._file} is damaged. Delete it, and it is made again from the stored replies."
            ) from None

    @property
    def is_empty(self) -> bool:
        return not self._known

    def fits(self, origin: Origin) -> bool:
        return not self._changed(origin)

    def admits(self, origin: Origin) -> bool:
        return self._is_declared_same or self.fits(origin)

    def check(self, origin: Origin) -> None:
        if not self.admits(origin):
            raise EnsueError(
                f"{self._change(origin)}, so this may be another model than the one whose replies are "
                "stored. If it is the same, add `same_model: true` to its entry, and the replies are used. "
                "If not, give the entry a new `model_version`, such as v2, and every question is asked anew."
            )

    def add(self, origin: Origin) -> None:
        with self._lock:
            self.check(origin)
            new = {
                sign: value
                for sign, value in origin.items()
                if value not in self._known.get(sign, []) and value != _JUST_NOW
            }
            if new and self._changed(origin):
                logger.warning("%s. It counts as one model, by `same_model`.", self._change(origin))
            if new:
                self._known = self._known | {
                    sign: [*self._known.get(sign, []), value] for sign, value in new.items()
                }
                write_json(self._file, self._known)

    def _changed(self, origin: Origin) -> list[str]:
        changed = [sign for sign, value in origin.items() if value not in self._known.get(sign, [value])]
        # A provider's fingerprint varies with its machines, and its dated name says which model it is.
        if _DATED.search(origin.get(NAME, "")) and origin[NAME] in self._known.get(NAME, []):
            return [sign for sign in changed if sign != FINGERPRINT]
        return changed

    def _change(self, origin: Origin) -> str:
        sign = self._changed(origin)[0]
        return f"The {sign} of {self._model} was {self._known[sign][-1]}, and is now {origin[sign]}"
