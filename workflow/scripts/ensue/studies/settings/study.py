"""A study's configuration with its preset: what every planner may read, before any data is planned."""

from ensue.studies.settings.configuration import Bundle
from ensue.studies.settings.study_files import StudyFiles
from ensue.studies.settings.types import Config, Preset

# Each of these stands for all names that start with it and a hyphen.
FAMILIES = ("wiki", "ted", "mono")


class StudySettings:
    def __init__(self, config: Config, files: StudyFiles, bundle: Bundle) -> None:
        self.config, self.files, self.bundle = config, files, bundle
        self.preset: Preset = bundle.read(f"config/presets/{config['preset']}.yaml")
        self.skip = {name.lower() for name in config["skip"]}
        # Jobs that read `precision: auto` carry this, so that the paper preset never reuses rougher work.
        self.exact_on_cpu = self.preset.get("exact_on_cpu", False)
        self.threads = self.preset.get("encoding_threads", 8)

    def why_left_out(self, name: str) -> str:
        """Return the note for the cells of a model, dataset or configuration that is not to be used."""
        names = {name.lower()}
        family = name.partition("-")[0]
        if family in (*FAMILIES, *self.files.families):
            names.add(family)
        if skipped := self.skip & names:
            typed = next(each for each in self.config["skip"] if each.lower() == min(skipped))
            return f"Skipped: take {typed} out of `skip`."
        left_out = self.preset.get("left_out", {})
        is_users = name in self.config["models"] or name in self.config["corpora"]
        return str(left_out["note"]) if name in left_out.get("names", []) and not is_users else ""
