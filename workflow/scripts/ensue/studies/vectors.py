"""Where each language's word vectors come from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ensue.corpora.languages import primary_language
from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.studies.configuration import Bundle, user_files
from ensue.studies.sources import Sources


@dataclass(frozen=True)
class Vectors:
    """`file` is a fastText file. Where `texts` are given, a rule trains it from them with `settings`."""

    name: str
    file: str
    departure: str = ""
    texts: list[str] = field(default_factory=list)
    settings: Mapping[str, Any] = field(default_factory=dict)


def resolve_vectors(
    language: str, preset: Mapping[str, Any], config: Mapping[str, Any], sources: Sources, bundle: Bundle
) -> Vectors:
    key = f"vectors.{language}"
    spec = config["vectors"].get(language)
    if spec is None and language in preset.get("vectors", {}):
        spec = preset["vectors"][language]
        return _trained(language, [bundle.path(spec["text"])], spec)
    if spec is None:
        code = primary_language(language)
        return Vectors(f"cc-{code}", sources.add("fasttext", f"cc.{code}.300.vec.gz"))
    if ("path" in spec) == ("text" in spec):
        raise EnsueError(f"{key}: give either `path` or `text`.")
    if "text" in spec:
        return _trained(language, user_files(spec["text"], f"{key}.text"), spec)
    file = Path(spec["path"]).expanduser()
    if not file.is_file():
        raise EnsueError(f"{key}.path: {file} is not a file.")
    is_published = file.name in (f"cc.{language}.300.{end}" for end in ("vec", "vec.gz", "bin"))
    return Vectors(
        f"{language}-{digest(str(file))}", str(file), "" if is_published else f"vectors {file.name}"
    )


def _trained(language: str, texts: list[str], spec: Mapping[str, Any]) -> Vectors:
    settings = {key: value for key, value in sorted(spec.items()) if key != "text"}
    name = f"{language}-{digest([Path(spec['text']).name, settings])}"
    departure = f"vectors trained on {Path(spec['text']).name}"
    return Vectors(name, f"results/vectors/{name}/trained.vec", departure, texts, settings)
