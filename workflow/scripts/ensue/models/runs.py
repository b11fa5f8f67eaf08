"""The former name of `run_folders`."""

from ensue.models.run_folders import load_scorer, new_scorer, predict, read_run, train_run

__all__ = ["load_scorer", "new_scorer", "predict", "read_run", "train_run"]
