"""The settings of the generation study under a preset, and how they compare with the paper's."""

from typing import Any

from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.jobs import Resources
from ensue.studies.catalogue import Catalogue
from ensue.studies.models import NEUTRAL, Checkpoint, Model, slug
from ensue.studies.settings.configuration import merged
from ensue.studies.settings.schema import conform


class GenerationSettings:
    """Each of its `models` is a section of the settings, whose defaults are the paper's."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.study = catalogue.bundle.read("config/studies/cloze/generation.yaml")
        schema = catalogue.bundle.read("workflow/schemas/generation.schema.yaml")
        preset, given = self.study["presets"][catalogue.config["preset"]], catalogue.config["generation"]
        changes = {key: value for key, value in given.items() if value is not None or key not in preset}
        self._values, self._threads = (
            conform(merged(preset, changes), schema, "generation"),
            catalogue.threads,
        )
        if self["decoding"]["language_token_first"]:
            # A decoder that starts with the language token must have learnt to.
            self["generator"].setdefault("language_token_first", True)
        self.models = {
            section: Model(
                slug(self[section].get("checkpoint", "")), self[section], (), schema["properties"][section]
            )
            for section in ("generator", "decoding", "bertscore")
        }
        if self["decoding"]["min_tokens"] > self["decoding"]["max_tokens"]:
            raise EnsueError("generation.decoding: `min_tokens` is above `max_tokens`.")

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def checkpoint(self, section: str) -> Checkpoint:
        return self.models[section].checkpoints[0]

    def digest(self, section: str) -> str:
        return digest(self.models[section].changes)

    def is_papers(self, section: str) -> bool:
        return self.models[section].changes.keys() <= set(NEUTRAL)

    def deviations(self, section: str) -> list[str]:
        changes = self.models[section].changes.items()
        return [f"{key}={value}" for key, value in changes if key not in (*NEUTRAL, "checkpoint")]

    def job(self, task: str) -> Resources:
        """Return the resources of a job that is to `train` or to `write`."""
        gpus = self["gpus"] if task == "train" else min(self["gpus"], 1)
        asked = self.study["jobs"]["gpu" if gpus else "cpu"][task]
        mem_mb = asked["mem_mb"] * max(gpus, 1)
        return {"threads": self._threads, "gpu": gpus, "mem_mb": mem_mb, "runtime": asked["runtime"]}
