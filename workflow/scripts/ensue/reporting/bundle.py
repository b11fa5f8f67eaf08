"""The zip archive from which someone else rebuilds a study's tables."""

import json
import re
import shutil
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml

from ensue.execution.adoption import Records
from ensue.execution.job_records import FORMAT, Place, record_file
from ensue.execution.provenance import table_record
from ensue.records.files import atomic, read_json
from ensue.records.jobs import CELLS, PROVENANCE
from ensue.studies.bundle import BundleLayout, absolute
from ensue.studies.settings.configuration import CONFIG_FILE, read_configuration

FOLDER = "study"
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


def write_bundle(path: Path, layout: BundleLayout) -> None:
    copied = {**layout["data"], **{file: file for file in layout["results"]}}
    with atomic(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, text in dict(_written(layout)).items():
            archive.writestr(_member(name), text)
        for name, file in {name: file for file, name in copied.items()}.items():
            with Path(file).open("rb") as source, archive.open(_member(name), "w", force_zip64=True) as copy:
                shutil.copyfileobj(source, copy)


def _member(name: str) -> zipfile.ZipInfo:
    """With no date, so that the same study gives the same bytes."""
    member = zipfile.ZipInfo(f"{FOLDER}/{name}")
    member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o100644 << 16
    return member


def _written(layout: BundleLayout) -> Iterator[tuple[str, str]]:
    """The files that name paths, each with those of the bundle."""
    moved = layout["moved"]

    def stored(value: Any, place: Place | None = None) -> Any:
        return _relocated((place or Place()).portable(value), moved)

    yield str(CONFIG_FILE), _yaml(_relocated(layout["config"], moved))
    for file in layout["study_files"]:
        new = _relocated(given := read_configuration(Path(file)), moved)
        yield file, Path(file).read_text("utf-8") if new == given else _yaml(new)
    for record in filter(None, map(Records().of, layout["recorded"])):
        job = stored(asdict(record), record.place) | {"place": asdict(NOWHERE)}
        for output in record.outputs:
            yield str(record_file(output)), _json({"format": FORMAT, "job": job})
    tables = [file for file in layout["results"] if file.endswith(CELLS)]
    for file in [*layout["models"], *(table.replace(CELLS, PROVENANCE) for table in tables)]:
        if Path(file).is_file():
            yield file, _json(stored(read_json(Path(file))))
    whole = table_record([file for file in layout["recorded"] if file in layout["results"]][::-1])
    versions = {key: whole[key] for key in VERSION_KEYS}
    versions["python"] = sorted({each["python"] for each in whole["environments"]})
    yield "versions.json", _json(stored(versions))
    yield "README.md", _readme(layout, tables, versions)


def _readme(layout: BundleLayout, tables: list[str], versions: Mapping[str, Any]) -> str:
    release = ", commit ".join(filter(None, [versions["ensue"]["version"], versions["ensue"]["commit"]]))
    originals = f"results/{layout['config']['preset']}/"
    copies = [table.replace(CELLS, ".csv") for table in tables if not table.startswith(originals)]
    text = README.format(ensue=f"Ensue {release},", tables="\n".join(f"- `{table}`" for table in copies))
    if names := ", ".join(f"`{name}`" for name in layout["withheld"]):
        text += (
            f"\nThese files are gated, so they and the predictions that quote them are left out: {names}.\n"
        )
        text += "Put your own copies in `resources/supplied/`, or where `config/config.yaml` names them.\n"
    if folders := [each["name"] for each in versions["models"] if not each["revision"]]:
        names = ", ".join(f"`{Place().portable(name)}`" for name in folders)
        text += f"\nTo compute anew, you also need these model folders from the authors: {names}.\n"
    return text


def _relocated(value: Any, moved: Mapping[str, str]) -> Any:
    """An address loses its user name, password and query, any of which may be a key."""
    if isinstance(value, Mapping):
        return {_relocated(key, moved): _relocated(part, moved) for key, part in value.items()}
    if isinstance(value, list):
        return [_relocated(part, moved) for part in value]
    if not isinstance(value, str):
        return value
    if re.match(r"https?://\S+$", value):
        return re.sub(r"(?<=://)[^/]*@|\?.*", "", value)
    return moved.get(str(absolute(value)), value) if "/" in value and "\0" not in value else value


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


def _yaml(value: Any) -> str:
    return yaml.safe_dump(value, allow_unicode=True, sort_keys=False)
