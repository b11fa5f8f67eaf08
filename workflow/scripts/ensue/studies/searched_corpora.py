"""Text that a study only searches for its test items. It may be huge or private, and need not be at hand."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import cast

from ensue.execution.adoption import Records
from ensue.execution.contents import content_of
from ensue.execution.named_files import texts_in
from ensue.execution.staleness import change_since
from ensue.records.jobs import Job, Settings
from ensue.studies.data.raw_corpora import is_address
from ensue.studies.settings.types import Config

# These only say where a corpus lies and what it is. Any other key asks for something to be made of it.
_DESCRIBING_KEYS = {"path", "format", "language", "options", "licence"}


def only_searched(config: Config, compared: Collection[str], studies: Iterable[Settings]) -> dict[str, str]:
    """The path of each of the `compared` corpora that no table, dataset or one of the `studies` uses."""
    mentions = [
        *([table["test"], table.get("train", [])] for table in config["tables"].values()),
        *(entry.get("from", "") for entry in config["corpora"].values()),
        *(study["tables"] for study in studies),
    ]
    used = {name.strip() for text in texts_in(mentions) for name in text.split("+")}
    return {
        name: entry["path"]
        for name, entry in config["corpora"].items()
        if name in compared and name not in used and "path" in entry and entry.keys() <= _DESCRIBING_KEYS
    }


def without_absent(config: Config, paths: Mapping[str, str]) -> Config:
    """Planning refuses a corpus whose files are not there. Of these, that concerns only the search."""
    absent = {name for name, path in paths.items() if is_absent(path)}
    corpora = {name: entry for name, entry in config["corpora"].items() if name not in absent}
    return cast(Config, {**config, "corpora": corpora})


def is_absent(path: str) -> bool:
    return not is_address(path) and not Path(path).expanduser().exists()


def labelled(compared: Iterable[str], known: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield each name or path with what the results call it.

    A path goes by its last part, as its folders are private, and change when a study is shared.
    """
    compared = list(compared)
    uses = Counter(name for name in compared if name in known)
    for name in compared:
        if name in known:
            yield name, name
            continue
        label = Path(name).name or name
        uses[label] += 1
        yield name, label if uses[label] == 1 else f"{label} ({uses[label]})"


def without_its_corpus(search: Job, refusal: str) -> Job:
    """What an earlier search found still stands, unless the test set or the corpus's path has changed."""
    output, tests = search.outputs[0], search.input_files
    record = Records().of(output)
    if not record or not Path(output).is_file():
        return replace(search, refusal=refusal)
    stored = replace(
        search,
        settings={**search.settings, "reading": record.params.get("reading")},
        absent_inputs=[file for file in record.place.portable(record.inputs) if file not in tests],
    )
    if change_since(record, stored, {file: content_of(file) for file in tests}):
        return replace(stored, refusal=refusal)
    return stored
