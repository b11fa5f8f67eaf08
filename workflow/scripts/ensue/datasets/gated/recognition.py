"""A text is gated if it has two sentences of one gated story. One alone could be anybody's."""

import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ensue.corpora.input_files import explaining_damage
from ensue.datasets.gated.clauses import clauses
from ensue.datasets.gated.file_text import texts_of
from ensue.records.items import Item

# Each file has, for each story, the digests of this many sentences. ROCStories is too large to have whole.
DIGESTS = {"storycloze": 6, "rocstories": 2}
SAMPLED = "rocstories"
FEWEST_SENTENCES, FEWEST_LETTERS = 2, 40
WITHHELD = "(gated text)"

# A gated story's source, and its position there.
Story = tuple[str, int]


def digest_file(source: str) -> Path:
    return Path(__file__).with_name(f"{source}.bin")


class Gate:
    """It knows the stories whose digests come with Ensue, and those of the `supplied` gated files."""

    def __init__(self, supplied: Iterable[str] = ()) -> None:
        self._stories: dict[int, list[Story]] = defaultdict(list)
        for source, sentences in DIGESTS.items():
            self._add(source, struct.iter_unpack(f"<{sentences}I", digest_file(source).read_bytes()))
        for file in supplied:
            rows = (line for text in texts_of(Path(file)) for line in text.splitlines())
            self._add(file, ({digest for digest, _ in clauses(row)} for row in rows))

    def holds_file(self, path: Path) -> bool:
        with explaining_damage(str(path)):
            return any(self._found(texts_of(path)))

    def gated_ids(self, items: Sequence[Item]) -> set[str]:
        """Where most items are gated, or a sampled story is among them, the others are taken to be so too."""
        found = {item.id: set(self._found([*item.whole_context, *item.candidates])) for item in items}
        gated = {id for id, stories in found.items() if stories}
        has_sampled = any(source == SAMPLED for stories in found.values() for source, _ in stories)
        return set(found) if has_sampled or len(gated) > 0.9 * len(found) else gated

    def _add(self, source: str, stories: Iterable[Iterable[int]]) -> None:
        for place, digests in enumerate(stories):
            for digest in digests:
                self._stories[digest].append((source, place))

    def _found(self, texts: Iterable[str]) -> Iterator[Story]:
        letters: dict[Story, dict[int, int]] = defaultdict(dict)
        for text in texts:
            for digest, count in clauses(text):
                for story in self._stories.get(digest, ()):
                    own = letters[story]
                    own[digest] = count
                    if len(own) >= FEWEST_SENTENCES and sum(own.values()) >= FEWEST_LETTERS:
                        yield story
