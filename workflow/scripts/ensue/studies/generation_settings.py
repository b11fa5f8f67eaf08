"""The settings of the generation study under a preset, and how they compare with the paper's."""

from collections.abc import Mapping
from typing import Any

from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.studies.catalogue import Catalogue
from ensue.studies.models import Checkpoint
from ensue.studies.schema import conform

# The number format, a safety check and a pin of the same model leave the method as it is.
NEUTRAL = ("precision", "check_tokenizer", "revision")


class GenerationSettings:
    def __init__(self, catalogue: Catalogue) -> None:
        self.study = catalogue.bundle.read("config/studies/generation.yaml")
        schema = catalogue.bundle.read("workflow/schemas/generation.schema.yaml")
        given = _merged(self.study["presets"][catalogue.config["preset"]], catalogue.config["generation"])
        self._values, self._paper = (conform(each, schema, "generation") for each in (given, {}))
        if self["decoding"]["min_tokens"] > self["decoding"]["max_tokens"]:
            raise EnsueError("generation.decoding: `min_tokens` is above `max_tokens`.")

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def defaults(self, section: str) -> dict[str, Any]:
        return dict(self._paper[section])

    def checkpoint(self, section: str) -> Checkpoint:
        return Checkpoint(self[section]["checkpoint"], self[section]["revision"])

    def digest(self, section: str) -> str:
        # Defaults are left out, so that a setting added by a later release renames no run.
        return digest(self._changes(section))

    def is_papers(self, section: str) -> bool:
        return self._changes(section).keys() <= set(NEUTRAL)

    def departures(self, section: str) -> list[str]:
        changes = self._changes(section).items()
        return [f"{key}={value}" for key, value in changes if key not in (*NEUTRAL, "checkpoint")]

    def job(self, task: str) -> dict[str, int]:
        """Return the resources of a job that is to `train` or to `write`."""
        gpus = self["gpus"] if task == "train" else min(self["gpus"], 1)
        asked = self.study["jobs"]["gpu" if gpus else "cpu"][task]
        return {"gpu": gpus, "mem_mb": asked["mem_mb"] * max(gpus, 1), "runtime": asked["runtime"]}

    def _changes(self, section: str) -> dict[str, Any]:
        return {key: value for key, value in self[section].items() if value != self._paper[section].get(key)}


def _merged(preset: Mapping[str, Any], user: Mapping[str, Any]) -> dict[str, Any]:
    merged = {**preset, **user}
    for key in preset.keys() & user.keys():
        if isinstance(preset[key], Mapping) and isinstance(user[key], Mapping | None):
            merged[key] = {**preset[key], **(user[key] or {})}
    return merged
