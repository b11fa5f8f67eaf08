"""One way to choose negatives to a module. Its `SAMPLES` lists what it serves, each with a function.

stories  wrong_endings(stories) returns a split's stories with the candidates that they are to have.
pairs    wrong_targets(negatives, split, configuration, settings) returns a sentence for the id of
         each of the `negatives`, which are half the passages of their `split`. In place of a
         sentence, it may give a new prompt and a sentence.
"""

from ensue.registry import Registry

SAMPLERS = Registry[list[str]](__name__, "SAMPLES")
