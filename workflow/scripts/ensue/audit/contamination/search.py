"""One pass over a corpus, in memory that depends on the test items alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ensue.audit.contamination.anchors import Anchors
from ensue.audit.contamination.fingerprints import Fingerprint, fingerprints
from ensue.audit.contamination.folding import BOUNDARY, SEPARATOR, folded
from ensue.corpora.raw_text.pieces import Text
from ensue.records.items import Item

# So many characters are folded and searched at once. More would not fit in a processor's cache.
BLOCK = 1 << 16
# A sentence that the corpus has so often without the rest of its item is a common phrase.
COMMON = 3


class Match(NamedTuple):
    document: str
    share: float


class Findings(NamedTuple):
    """Items go by their position. A match is in the first document that has the largest share of the item."""

    matches: dict[int, Match]
    too_short: list[int]
    documents: int
    letters: int


def search(items: Sequence[Item], corpus: Iterable[Text]) -> Findings:
    return Search(items).through(corpus)


class Search:
    """It serves for one corpus."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._prints = fingerprints(items)
        self._holders: dict[bytes, list[int]] = defaultdict(list)
        for item, fingerprint in enumerate(self._prints):
            for anchor in fingerprint.anchors:
                self._holders[anchor].append(item)
        self._anchors = Anchors(self._holders)
        self._matches: dict[int, Match] = {}
        # Short items that were found without their other candidates, and so may be common phrases.
        self._doubtful: dict[int, Match] = {}
        self._times_alone: Counter[tuple[int, bytes]] = Counter()

    def through(self, corpus: Iterable[Text]) -> Findings:
        # An anchor is dealt with once the text has come in that its item may reach on both sides.
        margin = 2 * max((each.reach for each in self._prints), default=0)
        text, names, done = b"", [""], 0
        documents = letters = 0
        for block, new_names in _blocks(corpus):
            text, names = text + block, names + new_names
            documents += len(new_names)
            letters += len(block) - len(new_names)
            ready = max(done, len(text) - margin)
            self._scan(text, names, done, ready)
            dropped = max(0, ready - margin)
            names = names[text.count(BOUNDARY, 0, dropped) :]
            text, done = text[dropped:], ready - dropped
        self._scan(text, names, done, len(text))
        uncommon = {item: match for item, match in self._doubtful.items() if not self._is_common(item)}
        too_short = [item for item, each in enumerate(self._prints) if not each.anchors]
        return Findings(dict(sorted((uncommon | self._matches).items())), too_short, documents, letters)

    def _scan(self, text: bytes, names: Sequence[str], first: int, last: int) -> None:
        """Look around each anchor that starts from `first` to before `last`. `names` are text's documents."""
        for start, anchor in self._anchors.within(text, first, last):
            for item in self._holders[anchor]:
                best = self._matches[item].share if item in self._matches else 0.0
                if best == 1:
                    continue
                fingerprint = self._prints[item]
                window = _window(text, start, start + len(anchor), fingerprint)
                share = fingerprint.share_in(window)
                if share > best:
                    self._keep(item, Match(names[text.count(BOUNDARY, 0, start)], share), window)
                elif fingerprint.is_short:
                    self._times_alone[item, anchor] += 1

    def _keep(self, item: int, match: Match, window: bytes) -> None:
        fingerprint = self._prints[item]
        if fingerprint.is_short and not fingerprint.has_others_in(window):
            self._doubtful.setdefault(item, match)
        else:
            self._matches[item] = match

    def _is_common(self, item: int) -> bool:
        """Sentences that are each common meet by chance. Of a lone short sentence, nothing can be told."""
        fingerprint = self._prints[item]
        if len(fingerprint.sentences) == 1:
            return True
        return all(self._times_alone[item, anchor] >= COMMON for anchor in fingerprint.anchors)


def _window(text: bytes, start: int, end: int, fingerprint: Fingerprint) -> bytes:
    """The text within the item's reach of an anchor, as far as it is of the same document."""
    before = text[max(0, start - fingerprint.reach) : start].rpartition(BOUNDARY)[2]
    return before + text[start : end + fingerprint.reach].partition(BOUNDARY)[0]


def _blocks(corpus: Iterable[Text]) -> Iterator[tuple[bytes, list[str]]]:
    """Yield folded text with a boundary before each document, and the names of the documents that start."""
    pieces: list[str] = []
    names: list[str] = []
    size = 0
    for document, text, is_continued in corpus:
        if not is_continued:
            pieces.append(SEPARATOR)
            names.append(document)
        pieces.append(text.replace(SEPARATOR, ""))
        size += len(text) + 1
        if size >= BLOCK:
            yield folded("".join(pieces)), names
            pieces, names, size = [], [], 0
    yield folded("".join(pieces)), names
