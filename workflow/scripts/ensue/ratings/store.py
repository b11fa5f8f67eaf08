"""The folder of keys and sheets.

None of its files is a rule's output, so Snakemake never removes one. Ensue only ever adds to it.
"""

import os
from dataclasses import dataclass
from pathlib import Path

from ensue.corpora.input_files import folder_files
from ensue.records.digests import file_digest

READABLE = (".xlsx", ".xlsm", ".csv", ".tsv", ".tab", ".txt")
# The archive comment that ends an exported file. Saving the sheet writes a new archive, without it.
BLANK_MARK = b"Ensue: not yet filled in"


@dataclass(frozen=True)
class Store:
    """An evaluation is named `STUDY/NAME`. A round is one sample of it, with a key and raters' sheets."""

    folder: Path

    @property
    def returned(self) -> Path:
        return self.folder / "returned"

    def key(self, evaluation: str, round: str) -> Path:
        return self.folder / "keys" / evaluation / f"{round}.json"

    def key_files(self, evaluation: str = "*/*") -> list[Path]:
        return sorted(self.folder.glob(f"keys/{evaluation}/{'[a-z]' * 6}.json"))

    def sheet(self, evaluation: str, round: str, rater: int) -> Path:
        return self.folder / "sheets" / evaluation / f"{round}-rater{rater}.xlsx"

    def sheets(self) -> list[Path]:
        """List the files that may be sheets. A sheet is known by its ids, whatever its name or folder."""
        files = folder_files(self.folder) if self.folder.is_dir() else ()
        return [file for file in files if file.suffix.lower() not in (".json", ".md")]

    def may_be_answered(self, evaluation: str) -> bool:
        """Tell without opening a workbook, which is too slow for planning."""
        return bool(self.key_files(evaluation)) and not all(map(_is_blank, self.sheets()))

    def checksums(self) -> dict[str, str]:
        files = [*self.sheets(), *self.key_files()]
        return {
            str(file): _checksum(file) if file.suffix.lower() in (*READABLE, ".json") else ""
            for file in files
        }


def _is_blank(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            file.seek(-len(BLANK_MARK), os.SEEK_END)
            return file.read() == BLANK_MARK
    except OSError:
        return False


def _checksum(path: Path) -> str:
    try:
        return f"sha256:{file_digest(path)}"
    except OSError:
        return ""  # The job that reads the sheets says why.
