"""Where the workflow's files lie, and which release they are."""

import subprocess
import tomllib
from importlib import metadata
from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel keeps the workflow inside the package. In a checkout it is the other way round.
ROOT = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[2]


def release() -> dict[str, str | None]:
    return {"version": _version(), "commit": commit()}


def commit() -> str | None:
    """The git commit, with `-modified` if tracked files differ from it. A wheel has it written down."""
    if (ROOT / "COMMIT").is_file():
        return (ROOT / "COMMIT").read_text("ascii").strip()
    if not (ROOT / ".git").exists():
        return None
    try:
        return _git("rev-parse", "HEAD") + ("-modified" if _git("status", "--porcelain", "-uno") else "")
    except (OSError, subprocess.CalledProcessError):
        return None


def _version() -> str:
    if (ROOT / "pyproject.toml").is_file():
        return str(tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"])
    return metadata.version("ensue")


def _git(*arguments: str) -> str:
    command = ["git", "--no-optional-locks", "-C", str(ROOT), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
