"""One kind of model to a module. It declares its `KIND`, and names its subclass of `Scorer` `SCORER`."""

from typing import Literal, Required, TypedDict

from ensue.records.jobs import Resources, Settings
from ensue.registry import Registry


class Kind(TypedDict, total=False):
    # The method in words. {NAME} stands for a setting, and {splits} for those that it is fitted on.
    setup: Required[str]
    # A JSON Schema for each. One that models.schema.yaml has needs only what differs from it.
    settings: dict[str, Settings]
    # What other jobs prepare for it.
    needs: list[Literal["checkpoint", "features", "vectors", "answers"]]
    # It needs the checkpoint again to predict.
    reopens: bool
    # It predicts through the network, which a cluster's compute nodes may lack.
    network: bool
    # The settings that only say how it is reached. They are in no run's name or record.
    access: list[str]
    # It reads training data: always, or just for coherence pairs, to place its threshold.
    trains: bool
    calibrates: bool
    # Its threshold does not carry over to another language, and is calibrated on that one's training pairs.
    recentres: bool
    # It fits on dev as well as on train, unless dev is to choose among its settings.
    learns_from_dev: bool
    # It only says which of several candidates is nearest to the context, so it needs both.
    compares: bool
    # Without a context, all candidates would tie.
    needs_context: bool
    # It runs once for each seed.
    random: bool
    # A trained model is worth deleting once it has predicted.
    large: bool
    # The module whose `ENCODER` makes its features, and the settings that they depend on.
    encoder: str
    encoding: list[str]
    # What its training asks of a machine.
    job: Resources
    # The traits that differ where a SETTING is given and is not 0, or where SETTING=VALUE.
    when: dict[str, Settings]
    # JSON Schemas that its settings must meet together.
    rules: list[Settings]


KINDS = Registry[Kind](__name__, "KIND")
