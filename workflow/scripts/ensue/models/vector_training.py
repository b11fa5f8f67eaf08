"""Word vectors trained from plain text, where no published ones are at hand."""

import gzip
import logging
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from ensue.corpora.input_files import DECOMPRESSORS
from ensue.corpora.limits import limited, text_lines
from ensue.corpora.words import words_and_marks
from ensue.errors import EnsueError
from ensue.models.features import Matrix
from ensue.records.files import atomic

logger = logging.getLogger(__name__)

# A tenth of fastText's default, which would take 2.4 GB at 300 dimensions.
SUBWORD_BUCKETS = 200_000


def train_vectors(texts: Sequence[Path], settings: Mapping[str, Any], output: Path) -> None:
    with TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.txt")
        with corpus.open("w", encoding="utf-8") as file:
            for path in texts:
                file.writelines(map(_as_words, _pieces(path)))
        train = _with_fasttext if find_spec("fasttext") else _with_gensim
        try:
            vectors = train(str(corpus), settings["dimensions"], settings["epochs"], settings["min_count"])
        except (ValueError, RuntimeError) as error:
            raise EnsueError(
                f"fastText could not learn from {', '.join(map(str, texts))}: {error}"
            ) from error
    logger.info("Trained vectors for %d words", len(vectors))
    with atomic(output) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.write(f"{len(vectors)} {settings['dimensions']}\n")
        for word, vector in vectors.items():
            file.write(" ".join([word, *(f"{value:.5g}" for value in vector)]) + "\n")


def _with_fasttext(corpus: str, width: int, epochs: int, min_count: int) -> dict[str, Matrix]:
    import fasttext

    # With more than one thread, every run would give different vectors.
    model = fasttext.train_unsupervised(
        corpus, dim=width, epoch=epochs, minCount=min_count, bucket=SUBWORD_BUCKETS, thread=1, verbose=0
    )
    return {word: model.get_word_vector(word) for word in model.words}


def _with_gensim(corpus: str, width: int, epochs: int, min_count: int) -> dict[str, Matrix]:
    """The same method and defaults, for platforms where fastText would need a compiler."""
    from gensim.models.fasttext import FastText
    from gensim.models.word2vec import LineSentence

    defaults = {"sg": 1, "alpha": 0.05, "sample": 1e-4, "bucket": SUBWORD_BUCKETS, "workers": 1}
    model = FastText(LineSentence(corpus), vector_size=width, epochs=epochs, min_count=min_count, **defaults)
    return dict(zip(model.wv.index_to_key, model.wv.vectors, strict=True))


def _as_words(piece: str) -> str:
    ending = " " if piece.endswith(" ") else "\n"
    return " ".join(words_and_marks(piece)) + ending


def _pieces(path: Path) -> Iterator[str]:
    """Lines, or pieces of them. Some corpora for word vectors, such as text8, are one line."""
    opener: Callable[..., IO[bytes]] = DECOMPRESSORS[".gz"] if path.suffix == ".gz" else open
    try:
        with opener(path, "rb") as file:
            unpacked = limited(file, path.stat().st_size, str(path))
            yield from text_lines(unpacked, str(path), may_end_at_space=True)
    except (UnicodeDecodeError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise EnsueError(f"{path} is not UTF-8 text, plain or gzipped: {error}") from error
