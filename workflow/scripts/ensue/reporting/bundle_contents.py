"""Which files go into the bundle. Some of that shows only in their content, or once their jobs have run."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ensue.datasets.gated.recognition import Gate
from ensue.execution.job_records import JobRecord
from ensue.execution.used_files import used_files
from ensue.records.credentials import is_key, keys_in_text, looks_like_key
from ensue.records.files import read_json
from ensue.sources.manifest import DOWNLOADS
from ensue.studies.bundle import KEEP_NO_TEXT, BundleSpec, absolute, is_shown

# Settings and code are searched for keys. A larger file is data.
SEARCHED_BYTES = 1 << 20
_KEY_FILE_WORDS = 8


@dataclass(frozen=True)
class Contents:
    """`files` has the source of each member. The others say what is left out, and why."""

    files: dict[str, str]
    searched: list[str]
    gated: list[str]
    key_files: list[str]
    outside: list[str]


def bundle_contents(spec: BundleSpec, records: Sequence[JobRecord], gate: Gate) -> Contents:
    """`records` come each after those that it reads from."""
    used = _used(spec, records)
    outside = [file for file in used if Path(file).is_absolute()]
    key_files = [file for file in used if _is_key_file(Path(file))]
    own = {file: file for file in used if file not in (*outside, *key_files)} | spec["data"]
    gated = {file for file in own if gate.holds_file(Path(file))}
    quoting = _quoting_gated(records, gated, gate)
    files = {name: file for file, name in own.items() if file not in gated}
    files |= {spec["moved"].get(file, file): file for file in spec["results"] if file not in quoting}
    files |= {file: file for file in spec["pins"] if Path(file).is_file()}
    code = [file for file in spec["data"] if file.endswith((".py", ".yaml", ".yml"))]
    searched = [file for file in (*used, *code) if Path(file).stat().st_size <= SEARCHED_BYTES]
    withheld = sorted({*spec["withheld"], *(Path(file).name for file in gated)})
    return Contents(files, searched, withheld, key_files, outside)


def keys_in_file(path: Path) -> Iterator[str]:
    text = path.read_bytes().decode("utf-8", "replace")
    yield from keys_in_text(text, is_code=path.suffix == ".py")
    if _is_key_file(path) and len(words := text.split()) == 1:
        yield from filter(looks_like_key, words)


def _used(spec: BundleSpec, records: Sequence[JobRecord]) -> list[str]:
    """What the study's scorers, samplers and metrics read, apart from downloads and pretrained models."""
    models = [read_json(Path(file)).get("folder") for file in spec["models"] if Path(file).is_file()]
    fetched = [absolute(str(folder)) for folder in (DOWNLOADS, *filter(None, models))]
    files = sorted({name for record in records for name in used_files(record) if Path(name).is_file()})
    return [file for file in files if not any(map(absolute(file).is_relative_to, fetched))]


def _is_key_file(path: Path) -> bool:
    """A hidden file of settings, a certificate, or a short file that is named as a key and holds one."""
    if any(part.startswith(".") for part in path.parts) or path.suffix in (".env", ".pem", ".key"):
        return True
    if path.suffix == ".py" or path.stat().st_size > SEARCHED_BYTES:
        return False
    text = path.read_bytes().decode("utf-8", "replace")
    if "PRIVATE KEY-----" in text:
        return True
    words, names = text.split(), [*path.parent.parts, *re.split(r"[\W_]+", path.stem)]
    keys = filter(looks_like_key, words) if len(words) <= _KEY_FILE_WORDS else []
    return any(is_key(name, key) for key in keys for name in names)


def _quoting_gated(records: Sequence[JobRecord], sources: Collection[str], gate: Gate) -> set[str]:
    """A dataset may also have its gated text from a download, or from a file that a sampler read."""
    files = set(sources)
    for record in records:
        script = record.stage.partition("/")[0] or record.rule
        if script in KEEP_NO_TEXT or is_shown(script, record.outputs):
            continue
        datasets = [Path(file) for file in record.outputs if file.startswith("results/datasets/")]
        read = [*record.inputs, *(used_files(record) if datasets else [])]
        # A test set that was deleted still shows in its predictions.
        is_orphan = script == "predict" and not all(
            Path(file).exists() for file in read if file.endswith(".jsonl")
        )
        searched = list(map(Path, record.outputs)) if is_orphan else datasets
        if files.intersection(read) or any(map(gate.holds_file, filter(Path.is_file, searched))):
            files.update(record.outputs)
    return files
