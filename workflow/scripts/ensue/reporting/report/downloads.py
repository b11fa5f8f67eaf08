"""Files that the page holds within itself, so that a reader who has only the page can save them."""

import base64
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import NamedTuple

_TYPES = {
    ".csv": "text/csv;charset=utf-8",
    ".tex": "text/x-tex;charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".pdf": "application/pdf",
}


class Download(NamedTuple):
    """A link's text, the name to save the file under, and the address that holds its bytes."""

    label: str
    name: str
    address: str


def download(label: str, name: str, content: bytes) -> Download:
    address = f"data:{_TYPES[PurePath(name).suffix]};base64,{base64.b64encode(content).decode()}"
    return Download(label, name.replace("/", "-"), address)


def downloads_of(product: str, stem: str, labels: Mapping[str, str]) -> list[Download]:
    """`labels` is keyed by the endings of the product's files."""
    return [download(label, product + end, Path(stem + end).read_bytes()) for end, label in labels.items()]
