"""The former name of `generator`."""

from ensue.models.generation.generator import train_generator, write_endings

__all__ = ["train_generator", "write_endings"]
