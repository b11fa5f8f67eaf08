"""Word vectors trained from plain text, where no published ones are at hand."""

import gzip
import logging
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import fasttext

from ensue.errors import EnsueError
from ensue.models.words import words_and_marks
from ensue.records.files import atomic

logger = logging.getLogger(__name__)

# A tenth of fastText's default, which would take 2.4 GB at 300 dimensions.
SUBWORD_BUCKETS = 200_000


def train_vectors(texts: Sequence[Path], settings: Mapping[str, Any], output: Path) -> None:
    with TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.txt")
        with corpus.open("w", encoding="utf-8") as file:
            file.writelines(" ".join(words_and_marks(line)) + "\n" for path in texts for line in _lines(path))
        try:
            # With more threads than one, fastText gives other vectors at every run.
            model = fasttext.train_unsupervised(
                str(corpus),
                dim=settings["dimensions"],
                epoch=settings["epochs"],
                minCount=settings["min_count"],
                bucket=SUBWORD_BUCKETS,
                thread=1,
                verbose=0,
            )
        except (ValueError, RuntimeError) as error:
            raise EnsueError(
                f"fastText could not learn from {', '.join(map(str, texts))}: {error}"
            ) from error
    logger.info("Trained vectors for %d words", len(model.words))
    with atomic(output) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.write(f"{len(model.words)} {model.get_dimension()}\n")
        for word in model.words:
            file.write(" ".join([word, *(f"{value:.5g}" for value in model.get_word_vector(word))]) + "\n")


def _lines(path: Path) -> Iterator[str]:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            yield from file
    except (UnicodeDecodeError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise EnsueError(f"{path} is not UTF-8 text, plain or gzipped: {error}") from error
