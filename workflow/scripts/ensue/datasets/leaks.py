"""Test items that a model has seen in training. A few are left out of its score, and many are refused."""

import csv
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ensue.corpora.languages import same_language
from ensue.corpora.rated_texts import name_key
from ensue.corpora.text_sentences import sentences_of
from ensue.datasets.copies import MANY
from ensue.datasets.groups import kin_by_text
from ensue.datasets.wording import Wording, wording
from ensue.errors import EnsueError
from ensue.records.files import read_json, write_json
from ensue.records.items import Item, read_items
from ensue.tasks import BINARY, GRADED

logger = logging.getLogger(__name__)

# A test set is refused if a larger share has leaked. The rest would no longer be that test set, and would
# likely hold leaks that were missed.
MOST_LEFT_OUT = 0.2
# In a language where the search misses most translations, finding this share suggests that the whole test set
# is translated.
MOST_TRANSLATED = 0.02
# A sentence with fewer words than this may be written twice by chance.
TELLING_WORDS = 8
# A test document has leaked if training has this many of its sentences, making up this share of it.
SHARED_SENTENCES, SHARED_PART = 2, 0.1
# An id that looks like a row number, such as 17 or story-17.
_ROW_NUMBER = re.compile(r"\D*\d{1,6}")
_SAME_SOURCE = "have the source of a training text"
_ONE_TOPIC = " If the texts are meant to share their sources, as essays on one topic do, leave out `source`."

# Given training and test items, it returns the positions of the test items that translate a training item.
TranslationSearch = Callable[[Sequence[Item], Sequence[Item]], set[int]]


def check_leaks(
    train: Sequence[Path],
    id_files: Sequence[Path],
    test: Path,
    output: Path,
    search: TranslationSearch | None = None,
    is_search_reliable: bool = False,
) -> None:
    """`id_files` name the stories that the training set translates: items, or a CSV with `story_id`.

    The `search` for translations is reliable if its encoder knows both languages.
    """
    trained, tested = read_items(*train), read_items(test)
    found = {"are copies, near-duplicates or twins of training items": kin_of_training(trained, tested)}
    by_id: set[int] = set()
    if tested[0].task == BINARY:
        found["share passages with the training pairs"] = shared_passages(trained, tested)
        # Unrelated corpora may well name their documents alike.
        if train[0].parent == test.parent:
            found["are from a training document"] = shared_documents(trained, tested)
    elif tested[0].task == GRADED and trained[0].task != GRADED:
        found["share passages with the training items"] = shared_passages(trained, tested)
    elif tested[0].task == GRADED:
        is_one_dataset = train[0].parent == test.parent
        found[_SAME_SOURCE] = shared_sources(trained, tested, is_one_dataset)
    else:
        translated = {id for file in id_files for id in _ids(file)}
        by_id = shared_ids(trained, tested, translated, is_search_reliable)
    translations = _with_their_documents(search(trained, tested), tested) if search else set()
    found["translate a training item"] = translations
    # An id alone may be a leak or a coincidence, which only the user can tell.
    by_id = by_id.difference(*found.values())
    found["have the id of a training story"] = by_id

    leaked = [tested[at].id for at in sorted(set[int]().union(*found.values()))]
    record: dict[str, object] = {"train": len(trained), "test": len(tested), "shared": len(leaked)}
    if leaked:
        reasons = [
            f"{len(places):,} {reason}, such as '{tested[min(places)].id}'"
            for reason, places in found.items()
            if places
        ]
        finding = (
            f"{len(leaked):,} of the {len(tested):,} test items of {test.parent.name} leak from what "
            f"{train[0].parent.name} trains on: {'; '.join(reasons)}."
        )
        hides_more = not is_search_reliable and len(translations) > max(2, MOST_TRANSLATED * len(tested))
        if by_id or hides_more or len(leaked) > MOST_LEFT_OUT * len(tested):
            raise EnsueError(
                f"{finding} A score would measure memory, in a translation too. Take them out of one set. "
                "If the items differ and only their ids or documents' names agree, rename those."
                + (_ONE_TOPIC if found.get(_SAME_SOURCE) else "")
            )
        logger.warning("%s They are left out of its scores, and listed in %s.", finding, output)
        record["left_out"] = leaked
    write_json(output, record)


def left_out(checks: Iterable[str | Path]) -> set[str]:
    """The ids of the test items that these records of `check_leaks` list."""
    return {id for check in checks for id in read_json(Path(check)).get("left_out", [])}


def refuse_leaks(checks: Sequence[Path]) -> None:
    """For a stage that must score every test item."""
    for check in checks:
        if leaked := left_out([check]):
            raise EnsueError(
                f"{len(leaked):,} test items are in the training data, such as '{min(leaked)}'. "
                f"Take them out of one set. {check} lists them."
            )


def kin_of_training(trained: Sequence[Item], tested: Sequence[Item]) -> set[int]:
    """The positions of the test items whose text puts them in a group with a training item."""
    # Two files may name their documents alike.
    items = [replace(item, document=f"test/{item.document}") for item in tested]
    items += [replace(item, document=f"train/{item.document}") for item in trained]
    crossing = (positions for positions in kin_by_text(items) if max(positions) >= len(tested))
    return {at for positions in crossing for at in positions if at < len(tested)}


def shared_documents(trained: Sequence[Item], tested: Sequence[Item]) -> set[int]:
    documents = {item.document for item in trained}
    return {at for at, item in enumerate(tested) if item.document in documents}


def shared_sources(trained: Sequence[Item], tested: Sequence[Item], is_one_dataset: bool) -> set[int]:
    """Unrelated datasets may number their sources alike, so between two a row number does not count."""
    sources = {name_key(item.rated.source) for item in trained if item.rated} - {""}
    if not is_one_dataset:
        sources = {source for source in sources if not _ROW_NUMBER.fullmatch(source)}
    return {at for at, item in enumerate(tested) if item.rated and name_key(item.rated.source) in sources}


def shared_ids(
    trained: Sequence[Item], tested: Sequence[Item], translated: set[str], is_search_reliable: bool = False
) -> set[int]:
    """Return the positions of the test items whose ids are in training.

    Unrelated files often number their rows alike, so a row number counts only where the texts cannot be
    compared.
    """
    can_compare = is_search_reliable or same_language(trained[0].language, tested[0].language)
    ids = {story.document for story in trained}
    if can_compare:
        ids = {id for id in ids if not _ROW_NUMBER.fullmatch(id)}
    return {at for at, story in enumerate(tested) if story.document in ids or story.document in translated}


def shared_passages(trained: Sequence[Item], tested: Sequence[Item]) -> set[int]:
    """Two corpora may hold the same talk under other names, and cut it into other prompts."""
    holders: dict[Wording, set[str]] = defaultdict(set)
    for item in trained:
        for sentence in _telling_sentences(item):
            holders[sentence].add(item.document)
    # A sentence that most documents have, or dozens, is a stock sentence.
    most_holders = min(MANY, max(1, len({item.document for item in trained}) / 2))
    holders = {sentence: own for sentence, own in holders.items() if len(own) <= most_holders}

    def is_trained_on(sentences: set[Wording]) -> bool:
        counts = Counter(document for sentence in sentences for document in holders.get(sentence, ()))
        return max(counts.values(), default=0) >= max(SHARED_SENTENCES, SHARED_PART * len(sentences))

    of_item = list(map(_telling_sentences, tested))
    of_document: dict[str, set[Wording]] = defaultdict(set)
    for item, sentences in zip(tested, of_item, strict=True):
        of_document[item.document] |= sentences
    documents = {document for document, sentences in of_document.items() if is_trained_on(sentences)}
    return {at for at, item in enumerate(tested) if item.document in documents or is_trained_on(of_item[at])}


def _with_their_documents(positions: set[int], tested: Sequence[Item]) -> set[int]:
    """One passage may be a false alarm. Two give away their whole document."""
    counts = Counter(tested[at].document for at in positions)
    return positions | {at for at, item in enumerate(tested) if counts[item.document] > 1}


def _telling_sentences(pair: Item) -> set[Wording]:
    """Return a pair's long sentences. A negative's target is left out, as it may be from another document."""
    texts = [*pair.context, *pair.candidates] if any(pair.labels) else pair.context
    if pair.task == GRADED:
        texts = sentences_of(pair)
    return {words for words in map(wording, texts) if len(words) >= TELLING_WORDS}


def _ids(path: Path) -> list[str]:
    if path.suffix != ".csv":
        return [story.document for story in read_items(path)]
    with path.open(encoding="utf-8", newline="") as file:
        return [row["story_id"] for row in csv.DictReader(file)]
