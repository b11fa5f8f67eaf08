"""Which model encodes a dataset's candidates for its audit.

A model must not help to choose the cue-neutral items that it is scored on, as they would be just those that
are hard for it. The choice is made for each dataset, so its audit and all its tables show the same baseline.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ensue.studies.models import Checkpoint, slug


class EncoderChoice(NamedTuple):
    """`note` tells the reader why it is not the usual encoder, or that it is under test. It may be empty."""

    encoder: Checkpoint
    note: str
    is_under_test: bool = False


def choose_encoder(usual: Checkpoint, others: Sequence[str], tested: Iterable[Checkpoint]) -> EncoderChoice:
    """Take the first that is not among the models `tested` on the dataset. If all are, take the usual."""
    # A model's folder on disk usually has the last part of its name on the Hub.
    tested_names = {slug(each.name).lower() for each in tested}
    if slug(usual.name).lower() not in tested_names:
        return EncoderChoice(usual, "")
    for name in others:
        if slug(name).lower() not in tested_names:
            return EncoderChoice(
                Checkpoint(name),
                f"The candidates were encoded with {slug(name)}, "
                f"because the usual encoder, {slug(usual.name)}, is itself under test.",
            )
    return EncoderChoice(
        usual,
        f"Every encoder that the audit may use is under test. It took {slug(usual.name)}, whose own "
        "cue-neutral scores may therefore be too low. Name another under `audit.other_encoders`.",
        is_under_test=True,
    )
