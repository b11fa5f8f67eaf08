"""A page that says what a coherence dataset holds and where it came from."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict

from ensue.corpora.drops import TextAccount
from ensue.datasets.passages.configurations import PAIR_SPLITS, configurations
from ensue.datasets.passages.pairs import Dataset
from ensue.datasets.passages.shortfall import in_words

# An underscore inside a word is plain text in Markdown; `$` opens mathematics on GitHub.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~#$]|(?<![^\W_])_|_(?![^\W_])")


def data_card(
    dataset: Dataset,
    name: str,
    source: str,
    licence: str,
    facts: Mapping[str, str],
    text: TextAccount | None = None,
    warnings: Sequence[str] = (),
) -> str:
    """Markdown. `facts` are the reader's, such as the date of a dump."""
    kinds = configurations(dataset.settings.distances)
    origin = [("source", source), ("licence", licence or "not stated"), ("language", dataset.language)]
    counts = []
    for split in PAIR_SPLITS:
        items = dataset.items[kinds[0].name, split]
        positive = sum(item.labels[0] for item in items)
        numbers = len(items), positive, len(items) - positive, len({item.document for item in items})
        counts.append((split, *(f"{number:,}" for number in numbers)))
    settings = asdict(dataset.settings) | {"distances": ", ".join(map(str, dataset.settings.distances))}
    drops = sorted(dataset.drops.items(), key=lambda drop: (-drop[1], drop[0]))
    losses = [(in_words(why), f"{count:,}") for why, count in drops]
    sections = [
        f"# {_plain(name)}",
        "Coherence pairs built by Ensue: does the candidate stand next to the context? Each `train.tsv` and "
        "`test.tsv` has the fields id, context (one sentence a line), candidate and label (1 if it does).",
        _table(("origin", "value"), [*origin, *sorted(facts.items())]),
        "## Counts",
        "Every configuration has the same contexts and labels. No document is in both splits.",
        _table(("split", "pairs", "positive", "negative", "documents"), counts),
        _table(("configuration", "folder"), [(kind.name, kind.released_folder) for kind in kinds]),
        "## Settings",
        _table(("setting", "value"), [row for row in settings.items() if row[1] is not None]),
        *(_text_kept(text, warnings) if text else ()),
        "## Left out",
        _table(("reason", "count"), losses) if losses else "Nothing.",
    ]
    return "\n\n".join(sections) + "\n"


def _text_kept(text: TextAccount, warnings: Sequence[str]) -> Iterator[str]:
    yield "## Text kept"
    yield f"The reader kept {text.summary()}. The pairs were drawn from these."
    yield from (f"**Warning.** {_plain(warning)}" for warning in warnings)
    if losses := sorted(text.losses.items(), key=lambda entry: (-entry[1].characters, entry[0])):
        rows = (
            (reason, f"{loss.sentences:,}", f"{loss.characters:,}", " ¶ ".join(loss.examples))
            for reason, loss in losses
        )
        yield _table(("reason", "sentences", "characters", "examples"), rows)
    if templates := text.costliest_templates():
        yield _table(("unknown template", "sentences lost"), templates)


def _table(header: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> str:
    lines = [header, ("---",) * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(_plain, line))} |" for line in lines)


def _plain(value: object) -> str:
    """Keep a user's text from becoming a link, HTML, a new cell or a new line."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(str(value).split()))
