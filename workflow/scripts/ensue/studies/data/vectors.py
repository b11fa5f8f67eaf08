"""Where each language's word vectors come from."""

import gzip
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from ensue.corpora.languages import primary_language
from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.jobs import Settings
from ensue.studies.data.sources import Sources
from ensue.studies.settings.configuration import Bundle, user_files
from ensue.studies.settings.types import Config, Preset

PUBLISHED_WORDS = 2_000_000


@dataclass(frozen=True)
class Vectors:
    """`file` is a fastText file. Where `texts` are given, a rule trains it from them with `settings`."""

    name: str
    file: str
    deviation: str = ""
    texts: list[str] = field(default_factory=list)
    settings: Settings = field(default_factory=dict)


def published_name(language: str) -> str:
    return f"cc.{primary_language(language)}.300.vec.gz"


def resolve_vectors(
    language: str, preset: Preset, config: Config, sources: Sources, bundle: Bundle
) -> Vectors:
    key = f"vectors.{language}"
    code = primary_language(language)
    spec = config["vectors"].get(language, config["vectors"].get(code))
    if spec is None and language in preset.get("vectors", {}):
        spec = preset["vectors"][language]
        return _trained(language, [bundle.path(spec["text"])], spec)
    if spec is None:
        name = published_name(language)
        if not config["mirror"] or not (config["mirror"] / "fasttext" / name).is_file():
            return Vectors(f"cc-{code}", sources.path(f"fasttext/{name}"))
        spec = {"path": config["mirror"] / "fasttext" / name}
    if ("path" in spec) == ("text" in spec):
        raise EnsueError(f"{key}: give either `path` or `text`.")
    if "text" in spec:
        return _trained(language, user_files(spec["text"], f"{key}.text"), spec)
    file = Path(spec["path"]).expanduser()
    if not file.is_file():
        raise EnsueError(f"{key}.path: {file} is not a file.")
    if _is_published(file, code):
        return Vectors(f"cc-{code}", str(file))
    return Vectors(
        f"{language}-{digest(file.name)}", str(file), f"unpublished or shortened vectors ({file.name})"
    )


def _is_published(file: Path, code: str) -> bool:
    """No checksum is known, so go by the name, and by a size that no cut-down copy has."""
    if file.name == f"cc.{code}.300.bin":
        return file.stat().st_size > PUBLISHED_WORDS * 300 * 4
    if file.name.removesuffix(".gz") != f"cc.{code}.300.vec":
        return False
    try:
        with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as stream:
            return stream.readline(100).split() == [b"%d" % PUBLISHED_WORDS, b"300"]
    except (OSError, EOFError, zlib.error):
        return False  # The job that reads it says what is wrong.


def _trained(language: str, texts: list[str], spec: Settings) -> Vectors:
    settings = {key: value for key, value in sorted(spec.items()) if key != "text"}
    name = f"{language}-{digest([Path(spec['text']).name, settings])}"
    deviation = f"vectors trained on {Path(spec['text']).name}"
    return Vectors(name, f"results/vectors/{name}/trained.vec", deviation, texts, settings)
