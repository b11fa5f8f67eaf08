"""Which key goes to which server."""

import os
from urllib.parse import urlsplit

from ensue.errors import EnsueError

OPENAI_KEY = "OPENAI_API_KEY"
# Anything shorter is a stand-in, such as "none" or "EMPTY", and may be any word.
SHORTEST_SECRET = 6


def is_openai(address: str) -> bool:
    parts = urlsplit(address)
    return parts.scheme == "https" and f".{parts.hostname}".endswith(".api.openai.com")


def key_variable_for(address: str, named: str | None) -> str | None:
    """Only OpenAI gets a key that the model's entry does not name."""
    if named:
        return named
    return OPENAI_KEY if is_openai(address) else None


def key_in(variable: str, address: str) -> str:
    key = os.getenv(variable, "").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise EnsueError(f"The environment variable {variable} must hold the key for {address}.")
    return key
