"""The zip archive from which someone else rebuilds a study's tables."""

import hashlib
import json
import os
import shutil
import zipfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import yaml

from ensue.datasets.gated.recognition import Gate
from ensue.execution.adoption import Records
from ensue.execution.contents import content_of
from ensue.execution.file_watch import ABSENT
from ensue.execution.job_records import FORMAT, JobRecord, Place, record_file
from ensue.execution.provenance import table_record
from ensue.execution.used_files import used_files
from ensue.records.credentials import REMOVED, keys_in, redacted, without_keys
from ensue.records.files import atomic, read_json
from ensue.records.jobs import CELLS, PROVENANCE
from ensue.reporting.bundle_contents import Contents, bundle_contents, keys_in_file
from ensue.studies.bundle import BundleSpec, absolute
from ensue.studies.settings.configuration import CONFIG_FILE, read_configuration

FOLDER = "study"
CLEANED_BYTES = 256 << 20
VERSION_KEYS = ("ensue", "models", "inputs", "seeds", "devices", "libraries")
# A record says where its study lay, which is nobody else's business.
NOWHERE = Place("/study", "/home")
README = """# A study made with Ensue

{ensue} made these tables. `versions.json` has the versions of its libraries and models.

{tables}

Install that release, and run these in this folder:

    ensue status                             # are the tables what the data and settings give?
    ensue run study --forcerun score_table   # measure them again from the saved predictions
    rm -r results && ensue run study         # or compute everything anew

Another processor rounds differently, so computing anew can move a few predictions.
Pretrained models and public datasets are not in here, and are downloaded when they are needed.
The predictions quote the candidates of their test sets, whose terms apply.
"""
GATED = """
These files are gated, so they and the predictions that quote them are left out: {}.
Put your own copies in `resources/supplied/`, or where `config/config.yaml` names them.
"""
SEARCHED = """
This text was only searched for test items, and is left out: {}.
What the search found is in here. Ensue searches again once you put your own copy in that place.
"""
KEY_FILES = "\nTo compute anew, you need your own of these files, which may hold keys: {}.\n"
OUTSIDE = "\nTo compute anew, ask the authors for these files from outside the study: {}.\n"
CLEANED = f"\nIn these files, `{REMOVED}` stands in the place of a key: {{}}.\n"


def write_bundle(path: Path, spec: BundleSpec, gated: Sequence[str] = (), keys: Sequence[str] = ()) -> None:
    """`gated` are the gated files that the user has, and `keys` those that the configuration holds."""
    records = list(filter(None, map(Records().of, spec["recorded"])))
    contents = bundle_contents(spec, records, Gate(gated))
    known = {*keys, *_keys(spec, records, contents)}
    cleaned = dict(_cleaned(contents.files, known))
    with atomic(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, text in dict(_written(spec, records, contents, cleaned)).items():
            archive.writestr(_member(name), redacted(text, known))
        for name, file in contents.files.items():
            if name in cleaned:
                archive.writestr(_member(name), cleaned[name])
                continue
            with Path(file).open("rb") as source, archive.open(_member(name), "w", force_zip64=True) as copy:
                shutil.copyfileobj(source, copy)


def _keys(spec: BundleSpec, records: Sequence[JobRecord], contents: Contents) -> Iterator[str]:
    """A key that is known from one place is taken out of all."""
    yield from keys_in([record.params for record in records])
    yield from keys_in([read_configuration(Path(file)) for file in spec["study_files"]])
    yield from keys_in({name: value for name, value in os.environ.items() if not Path(value).is_absolute()})
    for file in contents.searched:
        yield from keys_in_file(Path(file))


def _cleaned(files: Mapping[str, str], keys: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """The text files that hold a key, each without it."""
    for name, file in files.items():
        if keys and Path(file).stat().st_size <= CLEANED_BYTES:
            text = Path(file).read_bytes().decode("utf-8", "surrogateescape")
            if "\0" not in text and (clean := redacted(text, keys)) != text:
                yield name, clean.encode("utf-8", "surrogateescape")


def _member(name: str) -> zipfile.ZipInfo:
    """With no date, so that the same study gives the same bytes."""
    member = zipfile.ZipInfo(f"{FOLDER}/{name}")
    member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o100644 << 16
    return member


def _written(
    spec: BundleSpec, records: Sequence[JobRecord], contents: Contents, cleaned: Mapping[str, bytes]
) -> Iterator[tuple[str, str]]:
    """The files that name paths, each with those of the bundle."""
    moved = spec["moved"]
    # A file that has lost a key counts as the one that the results were made from.
    checksums = {
        str(content_of(contents.files[name])): f"sha256:{hashlib.sha256(content).hexdigest()}"
        for name, content in cleaned.items()
    }

    def stored(value: Any, place: Place | None = None) -> Any:
        return _relocated(without_keys((place or Place()).portable(value)), moved | checksums)

    yield str(CONFIG_FILE), _yaml(_relocated(spec["config"], moved))
    for file in spec["study_files"]:
        # Written anew, as a comment may hold a key.
        yield file, _yaml(_relocated(without_keys(read_configuration(Path(file))), moved))
    for record in records:
        job = stored(asdict(_as_bundled(record, contents)), record.place) | {"place": asdict(NOWHERE)}
        for output in record.outputs:
            yield str(record_file(moved.get(output, output))), _json({"format": FORMAT, "job": job})
    tables = [file for file in spec["results"] if file.endswith(CELLS)]
    for file in [*spec["models"], *(table.replace(CELLS, PROVENANCE) for table in tables)]:
        if Path(file).is_file():
            yield file, _json(stored(read_json(Path(file))))
    whole = table_record([file for file in spec["recorded"] if file in spec["results"]][::-1])
    versions = {key: whole[key] for key in VERSION_KEYS}
    versions["python"] = sorted({each["python"] for each in whole["environments"]})
    yield "versions.json", _json(stored(versions))
    yield "README.md", _readme(spec, tables, versions) + _left_out(spec, contents, cleaned)


def _as_bundled(record: JobRecord, contents: Contents) -> JobRecord:
    """A used file that stays behind, such as one with a key, must not make the tables stale."""
    used = used_files(record).items()
    opened = {name: state for name, state in used if name in contents.files or state == ABSENT}
    return replace(
        record,
        opened={name: state for name, state in opened.items() if not Path(name).is_absolute()},
        named={},
    )


def _readme(spec: BundleSpec, tables: list[str], versions: Mapping[str, Any]) -> str:
    release = ", commit ".join(filter(None, [versions["ensue"]["version"], versions["ensue"]["commit"]]))
    originals = f"results/{spec['config']['preset']}/"
    copies = [table.replace(CELLS, ".csv") for table in tables if not table.startswith(originals)]
    text = README.format(ensue=f"Ensue {release},", tables="\n".join(f"- `{table}`" for table in copies))
    if folders := [each["name"] for each in versions["models"] if not each["revision"]]:
        names = ", ".join(f"`{Place().portable(name)}`" for name in folders)
        text += f"\nTo compute anew, you also need these model folders from the authors: {names}.\n"
    return text


def _left_out(spec: BundleSpec, contents: Contents, cleaned: Collection[str]) -> str:
    remarks = [
        (GATED, contents.gated),
        (SEARCHED, spec["searched"]),
        (KEY_FILES, [name for name in contents.key_files if name not in contents.outside]),
        (OUTSIDE, [Path(name).name for name in contents.outside]),
        (CLEANED, list(cleaned)),
    ]
    return "".join(
        remark.format(", ".join(f"`{name}`" for name in names)) for remark, names in remarks if names
    )


def _relocated(value: Any, moved: Mapping[str, str]) -> Any:
    if isinstance(value, Mapping):
        return {_relocated(key, moved): _relocated(part, moved) for key, part in value.items()}
    if isinstance(value, list):
        return [_relocated(part, moved) for part in value]
    if not isinstance(value, str):
        return value
    if value in moved:
        return moved[value]
    return moved.get(str(absolute(value)), value) if "/" in value and "\0" not in value else value


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


def _yaml(value: Any) -> str:
    return yaml.safe_dump(value, allow_unicode=True, sort_keys=False)
