"""The shuffle test: a negative is a passage's or a document's own sentences in another order."""

from collections.abc import Sequence

from ensue.datasets.battery.excerpts import Draw, Sentences
from ensue.datasets.passages.configurations import Configuration
from ensue.datasets.passages.prompts import Passage
from ensue.datasets.passages.settings import PassageSettings

SAMPLES = ["pairs", "documents"]


def wrong_targets(
    negatives: Sequence[Passage],
    split: Sequence[Passage],
    configuration: Configuration,
    settings: PassageSettings,
) -> dict[str, tuple[tuple[str, ...], str]]:
    wrong, is_forward = {}, configuration.side == "after"
    for passage in negatives:
        sentences = passage.sentences[1:] if is_forward else passage.sentences[:-1]
        order = sorted(range(len(sentences)), key=lambda at: settings.lot("shuffle", f"{passage.id}/{at}"))
        # The target must not stand beside its true neighbour.
        first = -2 if is_forward else 0
        if order[first] + 1 == order[first + 1]:
            order[first], order[first + 1] = order[first + 1], order[first]
        shuffled = tuple(sentences[at] for at in order)
        wrong[passage.id] = (shuffled[:-1], shuffled[-1]) if is_forward else (shuffled[1:], shuffled[0])
    return wrong


def damaged(sentences: Sentences, draw: Draw) -> list[str]:
    return draw.random.sample(sentences, len(sentences))
