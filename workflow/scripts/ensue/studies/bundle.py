"""What goes into the bundle of a user's own study, and what must stay out of it."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict

from ensue.corpora.languages.data import OWN_FOLDER
from ensue.execution.named_files import texts_in
from ensue.records.credentials import keys_in, without_keys
from ensue.records.jobs import CELLS, TRAININGS, Job, Jobs
from ensue.sources.hub_datasets import PINS
from ensue.studies.data.kept_splits import KEPT_SPLITS
from ensue.studies.plan import STUDIES, Plan
from ensue.studies.settings.configuration import check_configuration, read_configuration
from ensue.studies.settings.study_files import FOLDERS
from ensue.studies.targets import BUNDLE, NO_STUDY, study_files

# These settings name paths on this machine, or identify its user.
PRIVATE_KEYS = ("mirror", "supplied", "contact")
SEARCH = "search_corpus"
# The outputs of these stages hold none of their inputs' text.
KEEP_NO_TEXT = (*TRAININGS, "check_apart", SEARCH)


class BundleSpec(TypedDict):
    """`data` has the name in the bundle of each file of the user's, and `moved` of each path that changes.

    `recorded` are the first outputs of the jobs whose records go with it. `pins` may hold the commits of
    datasets on the Hub. `searched` are the corpora that stay behind, by their paths in the bundle.
    """

    config: dict[str, Any]
    study_files: list[str]
    data: dict[str, str]
    moved: dict[str, str]
    results: list[str]
    recorded: list[str]
    models: list[str]
    pins: list[str]
    withheld: list[str]
    searched: list[str]


def bundle_job(plan: Plan, jobs: Jobs) -> Job:
    if not (products := study_files(plan)):
        return Job("write_bundle", {}, {}, [BUNDLE], refusal=NO_STUDY)
    behind = jobs.behind(products)
    usual = dict(check_configuration({}, plan.bundle))
    chosen = (
        entry for entry in plan.whole_config.items() if entry[0] == "preset" or entry not in usual.items()
    )
    config = {key: value for key, value in chosen if key not in PRIVATE_KEYS}
    files = [file for folder in FOLDERS for file in sorted(Path(folder).glob("[!.]*.y*ml"))]
    studies = [
        str(each)
        for each in files
        if each.stem not in STUDIES and str(each) not in plan.catalogue.files.unread
    ]
    named = list(texts_in([config, *(read_configuration(Path(file)) for file in studies)]))
    placed, moved = _own_files(jobs, named)
    only_searched = _only_searched(plan, jobs, behind)
    own = {file: name for file, name in placed.items() if file not in only_searched}
    left_out = {file for file in only_searched if not Path(file).is_dir()}
    sources = (job.settings["source"] for job in behind if left_out.intersection(_corpus_files(job)))
    is_gated = _gate(plan)
    gated = {file for file in own if is_gated(file)}
    gated |= {job.outputs[0] for job in behind if job.stage == "take_supplied"}
    results = _results(behind, gated)
    data = {file: name for file, name in own.items() if file not in gated}
    spec: BundleSpec = {
        "config": without_keys(config),
        "study_files": studies,
        "data": data,
        "moved": moved | _renamed_runs(plan, behind),
        "results": results,
        "recorded": [job.outputs[0] for job in behind if job.version],
        "models": [job.outputs[0] for job in behind if job.stage == "fetch_model"],
        "pins": [f"{PINS}/{job.wildcards['file']}.json" for job in behind if job.stage == "download"],
        "withheld": sorted({Path(file).name for file in gated}),
        "searched": sorted({moved.get(str(absolute(source)), source) for source in sources}),
    }
    inputs = {"files": [*results, *data, *studies]}
    access = {"gated": supplied_files(plan), "keys": sorted(set(keys_in(config)))}
    return Job("write_bundle", {}, inputs, [BUNDLE], {"layout": spec}, access=access)


def supplied_files(plan: Plan) -> list[str]:
    """The gated files that are at hand, as the user brought them or as an earlier call copied them."""
    sources = plan.catalogue.sources
    files = (sources.supplied.get(name) or Path(sources.path(name)) for name in sources.gated)
    return [str(file) for file in files if file.is_file()]


def is_shown(script: str, outputs: Sequence[str]) -> bool:
    """Tables, figures and references go into the bundle whatever they were made from."""
    return script in ("score_figure", "copy", "cite") or any(file.endswith(CELLS) for file in outputs)


def _results(behind: Sequence[Job], gated: Collection[str]) -> list[str]:
    """Predictions quote their test set. Downloaded data is not the user's to pass on."""
    quoting_gated = _quoting(behind, gated)
    downloaded = _quoting(behind, {job.outputs[0] for job in behind if job.stage == "download"})
    results = []
    for job in behind:
        for file in job.outputs:
            is_own_data = file.startswith("results/datasets/") and file not in downloaded
            is_open = file not in quoting_gated and (job.stage in ("predict", SEARCH) or is_own_data)
            if is_open or is_shown(job.stage, job.outputs):
                results.append(file)
    return results


def _only_searched(plan: Plan, jobs: Jobs, behind: Collection[Job]) -> set[str]:
    """The files that nothing reads but a search for test items."""
    corpora = plan.catalogue.corpora.by_name
    idle = (corpora[name].raw for name in plan.contamination.only_searched if name in corpora)
    readings = {jobs.making(raw.stored_files()["documents"]) for raw in idle if raw}.difference(behind)
    others = (job for job in jobs if job.stage != SEARCH and job not in readings)
    searched = {file for job in jobs for file in _corpus_files(job)}
    return searched.difference(file for job in others for file in job.input_files)


def _corpus_files(job: Job) -> list[str]:
    """The raw text that a job searches, and each of its files, whether or not they are at hand."""
    if job.stage != SEARCH or "source" not in job.settings:
        return []
    return [job.settings["source"], *map(str, job.paths("corpus")), *job.absent_inputs]


def _renamed_runs(plan: Plan, behind: Sequence[Job]) -> dict[str, str]:
    """A run's name stands for its settings, and so changes where one of them is a key that is left out."""
    renamed: dict[str, str] = {}
    for job in behind:
        if job.stage in ("train", "predict") and (run := plan.request.runs.get(job.wildcards["run"])):
            shared = replace(run, model=replace(run.model, settings=without_keys(run.model.settings)))
            if shared.name != run.name:
                renamed |= {file: file.replace(run.name, shared.name, 1) for file in job.outputs}
    return renamed


def _quoting(behind: Sequence[Job], sources: Collection[str]) -> set[str]:
    files = set(sources)
    for job in behind:
        if job.stage not in KEEP_NO_TEXT and files.intersection(job.input_files):
            files.update(job.outputs)
    return files


def _own_files(jobs: Jobs, named: Sequence[str]) -> tuple[dict[str, str], dict[str, str]]:
    """Those of every planned job, as planning refuses a configuration whose files are not all there.

    A file from outside the study goes under `data/`, where its folder keeps its name.
    """
    here, roots = Path.cwd(), {absolute(text) for text in named if text}
    own: dict[str, str] = {}
    moved: dict[str, str] = {}
    folders: dict[Path, Path] = {}

    def new_name(path: Path, root: Path) -> str:
        if path.is_relative_to(here):
            return str(path.relative_to(here))
        folder = folders.setdefault(root.parent, Path(f"data/outside-{len(folders) + 1}"))
        return str(folder / path.relative_to(root.parent))

    for job in jobs:
        read = [file for file in job.input_files if not jobs.making(file) and Path(file).is_file()]
        # These stay behind, but their paths must not show either.
        read += _corpus_files(job)
        # A kept split is data of the study, even in the call that first writes it.
        own |= {file: file for file in job.input_files if Path(file).parent == KEPT_SPLITS}
        found = {file: _root(absolute(file), roots) for file in read}
        for file, root in found.items():
            # A dump's index lies beside it, and scorers and language files are found by their names.
            beside = (each for each in found.values() if each and each.parent == absolute(file).parent)
            is_found_by_name = file in job.inputs.get("code", ()) or Path(file).parent == OWN_FOLDER
            if root := root or next(beside, absolute(file) if is_found_by_name else None):
                own[file] = new_name(absolute(file), root)
                if own[file] != os.path.normpath(file):
                    moved |= {str(absolute(file)): own[file], str(root): new_name(root, root)}
    return own, moved


def absolute(name: str) -> Path:
    return Path(os.path.normpath(Path(os.path.expanduser(name)).absolute()))  # noqa: PTH111


def _root(path: Path, roots: Collection[Path]) -> Path | None:
    return next((each for each in (path, *path.parents) if each in roots), None)


def _gate(plan: Plan) -> Callable[[str], bool]:
    """A file of the user's is gated if it has a gated file's name, or lies in their folder.

    Its content is looked at when the bundle is written.
    """
    sources = plan.catalogue.sources
    names = {Path(name).name for name in sources.gated}

    def is_gated(file: str) -> bool:
        path, folder = absolute(file), absolute(str(sources.folder))
        is_among_them = path.is_relative_to(folder) and not Path.cwd().is_relative_to(folder)
        return path.name in names or is_among_them

    return is_gated
