"""What to tell a user whose corpus is too small."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ensue.datasets.passages.settings import PassageSettings
from ensue.datasets.passages.splits import divide, largest_size


def explain_shortfall(prompts: Sequence[int], settings: PassageSettings, drops: Counter[str]) -> str:
    """`prompts` has the number of usable prompts of each document that has any."""
    train, test = settings.split_sizes
    if train:
        wanted = f"{settings.size:,} pairs ({train:,} train, {test:,} test)"
    else:
        wanted = f"{test:,} test pairs and a train split" if test else "a train and a test split"
    lines = [
        f"The corpus is too small for {wanted}. Usable contexts: {sum(prompts):,}. "
        f"Documents that have any: {len(prompts):,}.",
        _offer(prompts, settings),
    ]
    return "\n".join([*lines, *list_losses(drops)])


def in_words(reason: str) -> str:
    """Stored corpora count their losses under the coherence paper's words, "prompt" and "target"."""
    return reason.replace("prompt", "context").replace("true target", "positive")


def list_losses(drops: Counter[str]) -> list[str]:
    losses = [f"  {in_words(reason)}: {count:,}" for reason, count in (+drops).most_common()]
    return ["The rest was lost as:", *losses] if losses else []


def _offer(prompts: Sequence[int], settings: PassageSettings) -> str:
    everything = divide(prompts, replace(settings, size="max", test_size=None))
    if everything is None:
        reach = [-1, 1, *settings.distances]
        return (
            "It can give 0 pairs: each split needs two documents with a context. "
            "A context needs a document of "
            f"{max(reach) - min(reach) + settings.prompt_length} sentences, and "
            f"{settings.prompt_length + 2} in a row within one paragraph. "
            "Add documents, or lower `distances` or `prompt_length`."
        )
    offer = (
        f"It can give {everything.train + everything.test:,} pairs ({everything.train:,} train, "
        f"{everything.test:,} test) with `size: max`{' and no `test_size`' if settings.test_size else ''}"
    )
    if size := largest_size(prompts, settings):
        train, test = replace(settings, size=size).split_sizes
        offer += f", or {train:,} train and {test:,} test with `size: {size}`"
    return offer + "."
