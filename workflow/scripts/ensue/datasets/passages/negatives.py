"""Which prompts are negative, and their targets from other documents."""

from collections import deque
from collections.abc import Sequence

from ensue.datasets.passages.prompts import Passage
from ensue.datasets.passages.settings import PassageSettings
from ensue.errors import EnsueError
from ensue.records.items import Side


def choose_negatives(passages: Sequence[Passage], settings: PassageSettings) -> list[Passage]:
    """Half of each document's prompts, so that neither topic nor position tells the label."""
    by_document = sorted(
        passages, key=lambda one: (settings.lot("label", one.document), settings.lot("label", one.id))
    )
    return by_document[::2]


def foreign_targets(
    negatives: Sequence[Passage],
    split: Sequence[Passage],
    side: Side,
    settings: PassageSettings,
    by_length: bool = False,
) -> dict[str, str]:
    """Give each negative prompt, by id, a sentence from another document of its split.

    The negative prompts swap their true targets. Any other choice of sentence would bring in titles,
    farewells and paragraph openings, which a model can tell from true targets without the prompt.
    """

    def shuffled(passages: Sequence[Passage], purpose: str) -> list[Passage]:
        return sorted(passages, key=lambda passage: settings.lot(f"{purpose} {side}", passage.id))

    givers, takers = shuffled(negatives, "give"), shuffled(negatives, "take")
    if by_length:
        givers = takers = sorted(takers, key=lambda passage: len(passage.true_target(side)))
    unused = deque((giver.document, giver.true_target(side)) for giver in givers)
    # The last prompts may find only their own document's targets left.
    spare = deque((giver.document, giver.true_target(side)) for giver in shuffled(split, "spare"))
    any_other = deque((giver.document, sentence) for giver in split for sentence in giver.sentences)
    targets = {}
    for passage in takers:
        target = _take(unused, passage) or _take(spare, passage) or _take(any_other, passage)
        if target is None:
            raise EnsueError(
                f"No other document in the split of '{passage.document}' has a sentence that differs from "
                "its own. Add documents that do not repeat one another."
            )
        targets[passage.id] = target
    return targets


def _take(offers: deque[tuple[str, str]], passage: Passage) -> str | None:
    for index, (document, sentence) in enumerate(offers):
        if document != passage.document and not passage.holds_any([sentence]):
            del offers[index]
            return sentence
    return None
