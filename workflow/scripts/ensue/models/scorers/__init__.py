"""One kind of model to a module. It declares its `KIND`, and names its subclass of `Scorer` `SCORER`."""

from typing import Literal, Required, TypedDict

from ensue.records.jobs import Resources, Settings
from ensue.registry import Registry


class Kind(TypedDict, total=False):
    # The method in words. {NAME} stands for a setting.
    setup: Required[str]
    # A JSON Schema for each. One that models.schema.yaml has needs only what differs from it.
    settings: dict[str, Settings]
    # What other jobs prepare for it.
    needs: list[Literal["checkpoint", "features", "vectors"]]
    # It reads training data: always, or just for coherence pairs, to place its threshold.
    trains: bool
    calibrates: bool
    # It only says which of several candidates is nearest to the context, so it needs both.
    compares: bool
    # It runs once for each seed.
    random: bool
    # A trained model is worth deleting once it has predicted.
    large: bool
    # The module whose `ENCODER` makes its features, and the settings that they depend on.
    encoder: str
    encoding: list[str]
    # What its training asks of a machine.
    job: Resources


KINDS = Registry[Kind](__name__, "KIND")
