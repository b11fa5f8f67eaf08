"""Datasets on the Hugging Face Hub. Each is pinned to the commit that it had at its first use."""

from pathlib import Path
from typing import TypedDict

from ensue.errors import EnsueError
from ensue.records.files import atomic, read_json, write_json
from ensue.records.study_folder import in_study
from ensue.sources.checksums import checksum
from ensue.sources.manifest import DOWNLOADS, HubSplit

# The pins are kept apart from the downloads, which users may delete.
PINS = Path("resources/pins")


class DatasetPin(TypedDict):
    """`revision` is the commit that `asked` stood for. `checksum` is that of the split as it was stored."""

    dataset: str
    asked: str | None
    revision: str | None
    checksum: str


def fetch_split(name: str, split: HubSplit, hint: str, target: Path) -> None:
    """`name` is the split's path in a mirror."""
    import datasets

    datasets.disable_progress_bars()
    try:
        revision = _revision(split)
        rows = datasets.load_dataset(
            split["dataset"], split.get("subset"), split=split["split"], revision=revision
        )
    except Exception as error:  # The Hub's client and each format have errors of their own.
        raise EnsueError(
            f"Could not get {split['dataset']} from Hugging Face: {str(error).partition(chr(10))[0]}\n"
            f"In the folder that `mirror` or ENSUE_MIRROR names, this file is {name}. {hint}".strip()
        ) from error
    with atomic(target) as scratch:
        rows.to_parquet(scratch)
    pin = DatasetPin(
        dataset=split["dataset"], asked=split.get("revision"), revision=revision, checksum=checksum(target)
    )
    write_json(in_study(PINS) / f"{name}.json", pin)


def pinned_revision(file: str, content: str | None) -> str | None:
    """The commit that a download with the checksum `content` came from. A mirror's copy has none."""
    pin = in_study(PINS) / f"{file.removeprefix(f'{DOWNLOADS}/')}.json"
    if not (file.startswith(DOWNLOADS) and pin.is_file()):
        return None
    known: DatasetPin = read_json(pin)
    return known["revision"] if known["checksum"] == content else None


def _revision(split: HubSplit) -> str | None:
    """All splits and subsets of a dataset come from one commit."""
    from huggingface_hub import HfApi

    if Path(split["dataset"]).is_dir():
        return None
    wanted = split.get("revision")
    pins = map(read_json, sorted((in_study(PINS) / "datasets" / split["dataset"]).glob("*/[!.]*.json")))
    pinned = next((pin["revision"] for pin in pins if pin["asked"] == wanted), wanted)
    # The Hub is asked even for a known commit, since `datasets` would take any cached revision if it could
    # not reach the Hub.
    return HfApi().dataset_info(split["dataset"], revision=pinned, timeout=30).sha
