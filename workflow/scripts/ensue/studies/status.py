"""Whether each table and figure on disk is what the configuration and the data give today."""

from collections.abc import Callable, Iterator
from pathlib import Path

from ensue.errors import EnsueError
from ensue.execution.contents import content_of
from ensue.execution.staleness import Cause, Staleness
from ensue.installation import ROOT
from ensue.records.jobs import Settings
from ensue.records.stages import FIGURE_FILES, TABLE_FILES
from ensue.studies.plan import PRESETS, Plan, copies_of


def statuses(config: Settings) -> dict[str, str]:
    """Map the shortest name of each preset's built products to why it is stale, or to "" if it is not."""
    lines: dict[str, str] = {}
    # Presets share the short names, so a copy may come from any of them. The selected preset is tried first.
    copies = dict(_built(Path("results"), "*", "*/*"))
    for preset in sorted(PRESETS, key=lambda name: name != config.get("preset", PRESETS[0])):
        products = dict(_built(Path("results", preset), "*/*"))
        cause_of = _judge({**config, "preset": preset}) if products else None
        for product, ends in products.items():
            names = [f"{preset}/{product}"]
            names += [
                name
                for name in copies_of(preset, product)
                if name in copies and _is_copy(name, names[0], ends)
            ]
            cause = cause_of(f"results/{names[0]}{ends[0]}") if cause_of else None
            lines[f"results/{names[-1]}{ends[0]}"] = cause.text if cause else ""
            copies = {name: ends for name, ends in copies.items() if name not in names}
    for name, ends in copies.items():
        lines[f"results/{name}{ends[0]}"] = "it is a copy of a result that has changed or is gone"
    return dict(sorted(lines.items()))


def _judge(config: Settings) -> Callable[[str], Cause | None]:
    """Settings that suit one preset may be wrong under another, whose tables then cannot be vouched for."""
    try:
        return Staleness(Plan(config, ROOT).jobs_for()).of_file
    except EnsueError as error:
        cause = Cause(" ".join(str(error).split()))
        return lambda file: cause


def _built(folder: Path, *patterns: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    for ends in (TABLE_FILES, FIGURE_FILES):
        for file in (file for pattern in patterns for file in folder.glob(pattern + ends[0])):
            name = file.relative_to(folder).as_posix().removesuffix(ends[0])
            # A lone file is the user's own.
            if not file.name.startswith(".") and any((folder / f"{name}{end}").exists() for end in ends[1:]):
                yield name, ends


def _is_copy(name: str, original: str, ends: tuple[str, ...]) -> bool:
    contents = ({content_of(f"results/{each}{end}") for each in (name, original)} - {None} for end in ends)
    return all(len(each) <= 1 for each in contents)
