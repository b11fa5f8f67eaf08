"""From a corpus's documents to the texts that models score, and to each test's pairs of them."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from types import ModuleType

from ensue.corpora.text_sentences import text_of_sentences
from ensue.datasets.battery.excerpts import Draw, Excerpt, Neighbours, Sentences, excerpt_of
from ensue.datasets.battery.settings import COUNTS, TEXTS, file_of, sampler_of
from ensue.datasets.leaks import shared_passages
from ensue.datasets.samplers import SAMPLERS
from ensue.datasets.wording import wording
from ensue.errors import EnsueError
from ensue.records.digests import digest
from ensue.records.documents import Document
from ensue.records.files import write_json
from ensue.records.items import Item, write_items
from ensue.records.specs import BatterySettings

logger = logging.getLogger(__name__)

# A sampler may draw the original by chance, as half the shuffles of two blocks do.
ATTEMPTS = 50


def write_battery(
    documents: Iterable[Document], trained_on: Sequence[Item], settings: BatterySettings, folder: Path
) -> None:
    """No document that the pairs in `trained_on` come from is tested, or lends an intruder."""
    excerpts = _chosen(documents, trained_on, settings)
    usable = [excerpt for excerpt in excerpts if len(excerpt.sentences) > 1]
    neighbours = Neighbours(usable)
    texts: dict[str, Item] = {}
    too_short = {}
    for test in settings["tests"]:
        name, size = sampler_of(test)
        sampler, pairs = SAMPLERS.load(name), []
        usual_size = getattr(sampler, "USUAL_SIZE", None)
        if size and not usual_size:
            raise EnsueError(f"The battery has no test {test}, as {name} takes no size. Ask for {name}.")
        for position, excerpt in enumerate(usable):
            random = Random(digest([settings["seed"], test, excerpt.sentences], 16))
            draw = Draw(random, size or usual_size, partial(neighbours.of, position))
            if copy := _damaged(sampler, name, excerpt.sentences, draw):
                both = [_text(excerpt, each, settings["language"]) for each in (excerpt.sentences, copy)]
                texts |= {text.id: text for text in both}
                candidates = tuple(text.candidates[0] for text in both)
                id = f"{excerpt.document}/{test}"
                pairs.append(Item(id, (), candidates, (1, 0), excerpt.document, settings["language"]))
        write_items(folder / file_of(test), pairs)
        too_short[test] = len(excerpts) - len(pairs)
    if not texts:
        unseen = " that no model is trained on" if trained_on else ""
        raise EnsueError(
            f"The corpus has {len(excerpts):,} documents{unseen}, and none is long enough for a test of the "
            "battery. `ensue inspect` shows how its sentences were read."
        )
    # An encoder saves work where the copies of one document lie together.
    write_items(folder / TEXTS, sorted(texts.values(), key=lambda text: text.document))
    write_json(folder / COUNTS, {"documents": len(excerpts), "too_short": too_short})


def _chosen(
    documents: Iterable[Document], trained_on: Sequence[Item], settings: BatterySettings
) -> list[Excerpt]:
    """Under a `limit`, the unseen documents are those of the sample that every other model is tested on."""
    every = [excerpt_of(document, settings["sentences"], settings["seed"]) for document in documents]
    drawn = sorted(_distinct(every), key=lambda excerpt: digest([settings["seed"], excerpt.document], 16))
    excerpts = sorted(drawn[: settings["limit"]])
    if not trained_on:
        return excerpts
    ids = {pair.document for pair in trained_on}
    seen = {excerpt.sentences for excerpt in every if excerpt.document in ids and excerpt.sentences}
    texts = [_text(excerpt, excerpt.sentences, settings["language"]) for excerpt in excerpts]
    copies = shared_passages(trained_on, texts)
    return [
        excerpt
        for at, excerpt in enumerate(excerpts)
        if excerpt.document not in ids and excerpt.sentences not in seen and at not in copies
    ]


def _distinct(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """A document that is there twice would count twice. So would an id, of which the first is kept."""
    kept: dict[str, Excerpt] = {}
    texts: set[Sentences] = set()
    for excerpt in excerpts:
        is_repeat = bool(excerpt.sentences) and excerpt.sentences in texts
        if excerpt.document not in kept and not is_repeat:
            kept[excerpt.document] = excerpt
            texts.add(excerpt.sentences)
    if repeats := len(excerpts) - len(kept):
        logger.warning("The battery leaves out %d documents that repeat another's text or id.", repeats)
    return list(kept.values())


def _damaged(sampler: ModuleType, name: str, sentences: Sentences, draw: Draw) -> Sentences | None:
    """A copy that differs from the original in more than case and punctuation, if there is one."""
    original = wording(" ".join(sentences))
    for _ in range(ATTEMPTS):
        copy = sampler.damaged(sentences, draw)
        if copy is None:
            return None
        if not isinstance(copy, list | tuple) or not copy or not all(_is_sentence(each) for each in copy):
            raise EnsueError(f"samplers/{name}.py: `damaged` must return a list of sentences, or None.")
        if wording(" ".join(copy)) != original:
            return tuple(copy)
    return None


def _is_sentence(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _text(excerpt: Excerpt, sentences: Sentences, language: str) -> Item:
    text = text_of_sentences("", sentences, excerpt.document, language)
    return replace(text, id=text_id(excerpt.document, text.candidates[0]))


def text_id(document: str, text: str) -> str:
    """Two tests may make the same copy, which is then scored once."""
    return f"{document}/{digest(text, 12)}"
