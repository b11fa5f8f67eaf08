"""How large models and files are, before they are downloaded."""

from collections.abc import Mapping
from fnmatch import fnmatchcase

from ensue.studies.configuration import Bundle


class DownloadSizes:
    """Sizes are in megabytes, and None where they are not known."""

    def __init__(self, bundle: Bundle) -> None:
        self._sizes = bundle.read("config/download_sizes.yaml")

    def of_model(self, name: str) -> float | None:
        return _first_match(name, self._sizes["models"])

    def of_file(self, name: str) -> float | None:
        return _first_match(name, self._sizes["files"])


def _first_match(name: str, sizes: Mapping[str, float]) -> float | None:
    return next((size for pattern, size in sizes.items() if fnmatchcase(name, pattern)), None)
