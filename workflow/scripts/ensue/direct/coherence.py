"""`ensue.coherence`: how coherent each text is, and each of its sentences."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from ensue.corpora.languages import language_fault
from ensue.corpora.segmentation import Segmenter
from ensue.corpora.whole_texts import WholeText, given_text, texts_in
from ensue.direct.caller_state import unchanged_state
from ensue.errors import EnsueError
from ensue.installation import ROOT
from ensue.models.coherence import ENCODER
from ensue.models.coherence.heads import heads_for
from ensue.sources.checkpoints import checkpoint_folder, fetch_checkpoint
from ensue.studies.models import Checkpoint
from ensue.studies.settings.configuration import Bundle

if TYPE_CHECKING:
    import pandas as pd

    from ensue.models.coherence.measure import Measure

Text = str | Path
LONGEST_FILE_NAME = 256


def coherence(
    texts: Text | Iterable[Text] | Mapping[Any, Text], language: str | None = None
) -> "pd.DataFrame":
    """Return a row for each text: its `id`, its `score`, and its `sentences`, each with `text` and `score`.

    A string is a text, and a `Path` is a file or a folder of files. The keys of a mapping or of a pandas
    Series are the ids. Otherwise a string's id is its position, from 0, and a file's is its path.
    `language` chooses the rules for splitting sentences, which by default are the English ones.
    """
    import pandas as pd

    rows = list(scored_texts(read_texts(texts, language)))
    return pd.DataFrame(rows, columns=["id", "score", "sentences"])


def read_texts(texts: Any, language: str | None) -> list[WholeText]:
    """All texts are read first, so that a bad one is refused before the long work."""
    if language and (fault := language_fault(language)):
        raise EnsueError(f"language: {fault}")
    segmenter = Segmenter(language or "en")
    if isinstance(texts, str | Path):
        texts = [texts]
    if hasattr(texts, "columns") or isinstance(texts, bytes) or not isinstance(texts, Iterable):
        raise EnsueError(f"Give a text, or a list or column of texts, not a {type(texts).__name__}.")
    # A pandas Series is no Mapping, but has its `items`.
    with_ids = getattr(texts, "items", None)
    read = []
    for id, text in with_ids() if with_ids else enumerate(texts):
        if isinstance(text, Path):
            files = list(texts_in(text, segmenter, language or ""))
            read += [files[0]._replace(id=id)] if with_ids and len(files) == 1 else files
        elif isinstance(text, str):
            _refuse_file_name(text)
            read.append(given_text(id, f"The text {id}", text, segmenter.language))
        else:
            raise EnsueError(f"The text {id} is {text!r:.40}, which is no string.")
    return read


def scored_texts(texts: Sequence[WholeText]) -> Iterator[dict[str, Any]]:
    if not texts:
        return
    measure = _loaded_measure(ENCODER, os.getenv("ENSUE_MIRROR"))
    analyses = measure.analyse((text.sentences, text.name) for text in texts)
    for text, analysis in zip(texts, analyses, strict=True):
        scores = zip(analysis.sentences, analysis.sentence_scores, strict=True)
        sentences = [{"text": sentence, "score": float(score)} for sentence, score in scores]
        yield {"id": text.id, "score": analysis.score, "sentences": sentences}


def _refuse_file_name(text: str) -> None:
    """The name itself would get a score, which the caller would take for the file's."""
    is_name = text.lower().endswith((".txt", ".md")) and len(text.encode()) < LONGEST_FILE_NAME
    if is_name and (len(text.split()) == 1 or Path(text).exists()):
        raise EnsueError(f"'{text}' looks like a file's name. To score the file, give Path({text!r}).")


@lru_cache(maxsize=1)
def _loaded_measure(checkpoint: str, mirror: str | None) -> "Measure":
    """The encoder stays in memory for the next call."""
    with unchanged_state("numpy", "torch", "transformers"), TemporaryDirectory() as scratch:
        from ensue.models.coherence.measure import Measure
        from ensue.models.coherence.states import TextEncoder

        record = Path(scratch, "encoder.json")
        pin = Checkpoint(checkpoint).pin(Bundle(ROOT).read("config/sources.yaml"))
        fetch_checkpoint(checkpoint, pin, Path(mirror).expanduser() if mirror else None, record)
        folder = checkpoint_folder(record)
        return Measure(TextEncoder(folder), heads_for(checkpoint, folder))
