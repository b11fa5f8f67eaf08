"""How much of a corpus was kept, and what was left out for which reason."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from ensue.corpora.plain_text import LOST, count_sentence_ends
from ensue.records.documents import Document

EXAMPLES = 3
EXAMPLE_CHARACTERS = 100
LISTED_TEMPLATES = 10
MUCH_LOST = 0.2
# With fewer sentences than this, their usual length is not judged.
FEWEST_TO_JUDGE = 20


@dataclass
class Loss:
    """The text that one reason took. What is no running text, such as a credit, is `intended` to go."""

    sentences: int = 0
    characters: int = 0
    examples: list[str] = field(default_factory=list)
    intended: bool = False

    def __str__(self) -> str:
        return size(self.sentences, self.characters)

    def add(self, other: "Loss") -> None:
        self.sentences += other.sentences
        self.characters += other.characters
        self.examples = list(dict.fromkeys(self.examples + other.examples))[:EXAMPLES]


@dataclass
class TextAccount:
    """`lengths` counts the kept sentences by length, and `templates` the lost ones by unknown template.

    `cut_at_cues` counts the talks whose sentences had to be taken from their cues.
    """

    lengths: Counter[int] = field(default_factory=Counter)
    losses: dict[str, Loss] = field(default_factory=dict)
    templates: Counter[str] = field(default_factory=Counter)
    cut_at_cues: int = 0

    def add(self, other: "TextAccount") -> None:
        self.lengths.update(other.lengths)
        self.templates.update(other.templates)
        self.cut_at_cues += other.cut_at_cues
        for reason, loss in other.losses.items():
            self.lose(reason, loss)

    def lose(self, reason: str, loss: Loss) -> None:
        self.losses.setdefault(reason, Loss(intended=loss.intended)).add(loss)

    @property
    def kept_characters(self) -> int:
        return sum(length * count for length, count in self.lengths.items())

    def summary(self) -> str:
        kept = self.kept_characters
        read = kept + sum(loss.characters for loss in self.losses.values())
        # Rounded down, so that 100% means all of it.
        share = 1000 * kept // max(read, 1) / 10
        return f"{share:g}% of the text: {size(self.lengths.total(), kept)}"

    def costliest_templates(self) -> list[tuple[str, int]]:
        return sorted(self.templates.items(), key=lambda entry: (-entry[1], entry[0]))[:LISTED_TEMPLATES]

    def warnings(self, usual_length: int) -> list[str]:
        """`usual_length` is that of a sentence of the language, in characters."""
        cues = (
            f"Talks with few full stops: {self.cut_at_cues:,}. The ends of their cues were taken for ends of "
            "sentences, so some of these are only clauses."
        )
        found = [self._much_lost(), cues if self.cut_at_cues else "", self._odd_lengths(usual_length)]
        return list(filter(None, found))

    def as_json(self) -> dict[str, Any]:
        return {
            "lengths": sorted(self.lengths.items()),
            "losses": {reason: asdict(loss) for reason, loss in sorted(self.losses.items())},
            "templates": dict(self.costliest_templates()),
            "cut_at_cues": self.cut_at_cues,
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "TextAccount":
        losses = {reason: Loss(**loss) for reason, loss in stored["losses"].items()}
        return cls(
            Counter(dict(stored["lengths"])), losses, Counter(stored["templates"]), stored["cut_at_cues"]
        )

    def _much_lost(self) -> str:
        lost = Counter({why: loss.characters for why, loss in self.losses.items() if not loss.intended})
        share = lost.total() / max(lost.total() + self.kept_characters, 1)
        if share <= MUCH_LOST:
            return ""
        return f"{share:.0%} of the running text was lost, most of it as: {lost.most_common(1)[0][0]}."

    def _odd_lengths(self, usual: int) -> str:
        total = self.lengths.total()
        short = sum(count for length, count in self.lengths.items() if length < usual / 8)
        long = sum(count for length, count in self.lengths.items() if length > usual * 4)
        if total >= FEWEST_TO_JUDGE and short > total / 3:
            fault = f"{short / total:.0%} of the sentences are very short, so some may be cut in the middle"
        elif long > max(total / 10, 1):
            fault = f"{long / total:.0%} of the sentences are very long, so some may be merged"
        else:
            return ""
        return f"{fault}. About {usual} characters are usual. Check the language and its abbreviations."


class Drops(Counter[str]):
    """Counts by reason, as readers have always kept them, with an account of the text behind them."""

    def __init__(self, counts: Mapping[str, int] | None = None, text: TextAccount | None = None) -> None:
        super().__init__(counts)
        self.text = text or TextAccount()

    def __reduce__(self) -> tuple[Any, ...]:
        return Drops, (dict(self), self.text)


def drop(drops: Counter[str], reason: str, text: str, sentences: int | None = None) -> None:
    """Count running text that is lost. Unless told, it holds as many sentences as it has ends."""
    _count(drops, reason, text, max(1, count_sentence_ends(text)) if sentences is None else sentences, False)


def remove(drops: Counter[str], reason: str, text: str, sentences: int = 0) -> None:
    """Count what is meant to go, such as a sound marker or a second copy."""
    _count(drops, reason, text, sentences, True)


def keep(drops: Counter[str], document: Document) -> None:
    account_of(drops).lengths.update(len(sentence) for run in document.runs for sentence in run)


def add_drops(drops: Counter[str], more: Counter[str]) -> None:
    drops.update(more)
    account_of(drops).add(account_of(more))


def account_of(drops: Counter[str]) -> TextAccount:
    """A caller may give a plain counter, which then gets the counts alone."""
    return drops.text if isinstance(drops, Drops) else TextAccount()


def size(sentences: int, characters: int) -> str:
    counts = {"sentence": sentences, "character": characters}
    parts = [f"1 {unit}" if count == 1 else f"{count:,} {unit}s" for unit, count in counts.items() if count]
    return ", ".join(parts) or "0"


def _count(drops: Counter[str], reason: str, text: str, sentences: int, intended: bool) -> None:
    drops[reason] += 1
    text = " ".join(text.replace(LOST, "…").split())
    example = text if len(text) <= EXAMPLE_CHARACTERS else f"{text[: EXAMPLE_CHARACTERS - 1]}…"
    account_of(drops).lose(reason, Loss(sentences, len(text), [example] if text else [], intended))
