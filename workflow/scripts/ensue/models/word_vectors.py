"""The word vectors that a dataset needs, picked from a fastText file."""

import gzip
import logging
import struct
import zlib
from collections.abc import Collection, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from ensue.corpora.words import spaced_words, words_and_marks
from ensue.errors import EnsueError
from ensue.models.along_text import as_steps
from ensue.models.features import Matrix
from ensue.records.files import atomic
from ensue.records.items import read_items

logger = logging.getLogger(__name__)

LONGEST_LINE_BYTES = 1 << 20
FASTTEXT_MAGIC = 793712314


def pick_vectors(source: Path, items: Sequence[Path], output: Path) -> None:
    steps = as_steps(read_items(*items))
    texts = {text for item in steps for text in (*item.whole_context, *item.candidates)}
    wanted = {word for text in texts for word in (*spaced_words(text), *words_and_marks(text))}
    found = dict(_from_model(source, wanted) if source.suffix == ".bin" else _from_text(source, wanted))
    if not found:
        raise EnsueError(f"{source} has none of the words in {items[0].parent}. Is it for this language?")
    logger.info("%s has %d of the dataset's %d word forms", source, len(found), len(wanted))
    with atomic(output) as scratch, scratch.open("wb") as file:
        np.savez(file, words=np.array(list(found)), vectors=np.stack(list(found.values())))


def read_vectors(paths: Sequence[Path]) -> dict[str, Matrix]:
    """Read what `pick_vectors` wrote."""
    vectors: dict[str, Matrix] = {}
    for path in paths:
        with np.load(path) as file:
            vectors.update(zip(file["words"].tolist(), file["vectors"], strict=True))
    return vectors


def _from_text(path: Path, wanted: Collection[str]) -> Iterator[tuple[str, Matrix]]:
    # Lines stay bytes: only a few thousand of two million are ever decoded or parsed.
    words = {word.encode(): word for word in wanted}
    number = 1
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            lines = iter(lambda: file.readline(LONGEST_LINE_BYTES), b"")
            count, width = map(int, next(lines, b"").decode("utf-8-sig").split())
            seen, last = 0, b""
            for number, line in enumerate(lines, 2):  # noqa: B007
                if line.isspace():
                    continue
                seen, last = seen + 1, line
                word, _, values = line.partition(b" ")
                if word in words:
                    yield words.pop(word), np.array(values.split(), dtype=np.float32).reshape(width)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise EnsueError(f"{path} is damaged or cut short ({error}). Get it again.") from error
    except ValueError as error:
        raise EnsueError(
            f"{path}, line {number}: not a fastText .vec file, which is UTF-8, opens with the counts of "
            "words and dimensions, and has a word and its numbers on each line, separated by spaces."
        ) from error
    if seen != count or len(last.split()) <= width:
        raise EnsueError(f"{path} announces {count:,} words and holds {seen:,}, or ends mid-line.")


def _from_model(path: Path, wanted: Collection[str]) -> Iterator[tuple[str, Matrix]]:
    """Subwords could give any word a vector, but a .bin should give what its .vec gives."""
    try:
        # Both libraries loop for ever, or read zeros, on some files that end early.
        magic, _, width, *_, buckets = np.fromfile(path, "<i4", 11).tolist()
        if magic != FASTTEXT_MAGIC or path.stat().st_size < 4 * width * buckets:
            raise ValueError("it is another kind of file, or is cut short")
        if find_spec("fasttext"):
            from fasttext.FastText import _FastText  # `load_model` prints a warning.

            model = _FastText(model_path=str(path))
            known = [word for word in wanted if model.get_word_id(word) >= 0]
        else:
            from gensim.models.fasttext import load_facebook_vectors

            model = load_facebook_vectors(str(path))
            known = [word for word in wanted if word in model.key_to_index]
    except (ValueError, AssertionError, NotImplementedError, struct.error) as error:
        raise EnsueError(f"{path} is not a fastText model: {error}") from error
    return ((word, model[word]) for word in sorted(known))
