"""What every corpus reader is given."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ensue.corpora.drops import Drops
from ensue.corpora.segmentation import Segmenter


@dataclass
class Reading:
    """One pass over a corpus. A format's module offers `read(source, reading) -> Iterator[Document]`.

    The reader counts what it leaves out in `drops`, by reason, and puts facts for the data card,
    such as a dump's date, in `facts`. `options` holds the settings that only its format knows.
    """

    segmenter: Segmenter
    seed: int = 0
    workers: int = 1
    options: Mapping[str, Any] = field(default_factory=dict)
    drops: Counter[str] = field(default_factory=Drops)
    facts: dict[str, str] = field(default_factory=dict)

    @property
    def language(self) -> str:
        return self.segmenter.language
