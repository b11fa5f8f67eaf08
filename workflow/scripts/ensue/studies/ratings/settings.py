"""The settings under `ratings`, checked against the models and the stored keys."""

from pathlib import Path

from ensue.errors import EnsueError
from ensue.ratings.store import Store
from ensue.records.jobs import Settings
from ensue.studies.catalogue import Catalogue
from ensue.studies.settings.schema import check_known, conform, suggestion

# Users and Snakemake clear these.
DISPOSABLE = ("results", "logs", ".snakemake")


def rating_settings(catalogue: Catalogue) -> Settings:
    schema = catalogue.bundle.read("workflow/schemas/ratings.schema.yaml")
    settings = conform(catalogue.config["ratings"], schema, "ratings")
    folder = Path(settings["folder"]).expanduser()
    _check_folder(folder)
    if model := settings["analysis"].get("model"):
        check_known(
            "ratings.analysis.model", "model", [model], {*catalogue.models, *catalogue.models_by_row()}
        )
    return {**settings, "folder": str(folder), "rounds": _by_evaluation(settings["rounds"], Store(folder))}


def _check_folder(folder: Path) -> None:
    if any(folder.resolve().is_relative_to(Path(name).resolve()) for name in DISPOSABLE):
        raise EnsueError(f"ratings.folder: {folder} would be lost with the results. Choose a folder outside.")
    if Path.cwd().resolve().is_relative_to(folder.resolve()) or folder.is_file():
        raise EnsueError(f"ratings.folder: give a folder that is just for ratings, not {folder}.")


def _by_evaluation(rounds: list[str], store: Store) -> dict[str, str]:
    stored = {file.stem: "/".join(file.parts[-3:-1]) for file in store.key_files()}
    chosen: dict[str, str] = {}
    for round in rounds:
        if round not in stored:
            hint = suggestion(round, stored) if stored else "Check `ratings.folder`."
            raise EnsueError(f"ratings.rounds: {store.folder} holds no key of a round '{round}'. {hint}")
        if (other := chosen.setdefault(stored[round], round)) != round:
            raise EnsueError(f"ratings.rounds: {other} and {round} are both of {stored[round]}. Keep one.")
    return chosen
