"""Running planned jobs in this process, with their files in a temporary folder."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ensue.direct.caller_state import unchanged_state
from ensue.records.jobs import Context, Job, Jobs
from ensue.records.stages import declared
from ensue.records.study_folder import study_in
from ensue.sources.checkpoints import model_identity


class TemporaryStudy:
    """Plans name files from the working folder, which stays the caller's. So each job gets other paths.

    `places` says where each planned file really lies. `labels` says what to call a temporary path.
    """

    def __init__(self, folder: Path, mirror: Path | None, labels: Mapping[str, str]) -> None:
        self.folder, self._mirror, self._labels = folder, mirror, labels
        self.places: dict[str, str] = {}
        self._done: set[Job] = set()

    def build(self, jobs: Jobs, targets: Sequence[str], announce: Callable[[Job], None]) -> None:
        for job in jobs.behind(targets):
            if job not in self._done:
                announce(job)
                self._run(job)
                self._done.add(job)

    def path(self, file: str) -> Path:
        return Path(self.places[file])

    def placed(self, value: Any) -> Any:
        """The same settings, with each planned file in its real place."""
        return with_texts(value, lambda text: self.places.get(text, text))

    def labelled(self, text: str) -> str:
        for path, label in self._labels.items():
            text = text.replace(path, label)
        return text.replace(f"{self.folder}{os.sep}", "")

    def _run(self, job: Job) -> None:
        function = declared(job.stage).function
        assert function
        for output in job.outputs:
            # A record under resources/models would look for a model's relative path in this folder.
            place = self.folder / output.replace("resources/models/", "models/", 1)
            place.parent.mkdir(parents=True, exist_ok=True)
            self.places[output] = str(place)
        settings = dict(job.resolved().settings)
        if "layout" in settings:
            settings["layout"] = self._with_real_models(settings["layout"])
        access = dict(job.access)
        if replies := access.get("replies"):
            access["replies"] = self.places.get(replies, str(self.folder / replies))
        job = replace(
            job,
            inputs=self.placed(job.inputs),
            outputs=self.placed(job.outputs),
            settings=self.placed(settings),
            late_settings=None,
            access=access,
            context=Context(mirror=self._mirror),
        )
        with study_in(self.folder), unchanged_state(*_libraries_of(job)):
            function(job)

    def _with_real_models(self, layout: Any) -> Any:
        """The workflow takes the revision of a model that is not pinned from its records. Here are none."""
        if "table" in layout:
            return {**layout, "table": self._with_real_models(layout["table"])}
        cells = []
        for planned in layout.get("cells", []):
            names = planned["cell"].get("model", "").split(" + ")
            for record, name in planned.get("unpinned", {}).items():
                if name not in self._labels:
                    revision = model_identity(self.path(record)).removeprefix("revision:")
                    names = [f"{name}@{revision}" if each == name else each for each in names]
            cell = with_texts({**planned["cell"], "model": " + ".join(names)}, self.labelled)
            cells.append({**planned, "cell": cell, "unpinned": {}})
        return {**layout, "cells": cells} if cells else layout


def with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """Apply `change` to each text within nested mappings and lists, keys included."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, Mapping):
        return {with_texts(key, change): with_texts(part, change) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [with_texts(part, change) for part in value]
    return value


def _libraries_of(job: Job) -> list[str]:
    """Those whose global state the job may change."""
    if job.stage == "download":
        return ["datasets"] if "hub" in job.access["entry"] else []
    if job.inputs.get("checkpoint") or job.inputs.get("checkpoints"):
        return ["numpy", "torch", "transformers"]
    return ["numpy", "torch"] if job.kind == "bilstm" else ["numpy"]
