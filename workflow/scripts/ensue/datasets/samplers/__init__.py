"""One way to choose negatives to a module. Its `SAMPLES` lists what it serves, each with a function.

stories    wrong_endings(stories) returns a split's stories with the candidates that they are to have.
pairs      wrong_targets(negatives, split, configuration, settings) returns a sentence for the id of
           each of the `negatives`, which are half the passages of their `split`. In place of a
           sentence, it may give a new prompt and a sentence.
documents  damaged(sentences, draw) returns the sentences of a damaged copy for the battery, or None if
           the document is too short. It is called again if it happens to return the original.
           `Draw` in battery/excerpts.py says what `draw` holds.
"""

from ensue.registry import Registry

SAMPLERS = Registry[list[str]](__name__, "SAMPLES")
