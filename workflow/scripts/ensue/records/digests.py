"""Short, stable names for settings and texts."""

import hashlib
import json
from typing import Any


def digest(value: Any, length: int = 8) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]
