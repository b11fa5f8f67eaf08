"""Translating a file of stories, sentence by sentence."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ensue.corpora.languages import primary_language, same_language, two_letter_code
from ensue.errors import EnsueError
from ensue.models.generation.settings import TranslatorSettings
from ensue.models.generation.writer import Writer, code_for, write_all
from ensue.models.progress import job_progress
from ensue.records.items import Item, read_items, write_items
from ensue.sources.checkpoints import checkpoint_folder

logger = logging.getLogger(__name__)

# The decoder's start, a language token, and one token of text.
_LEAST_TOKENS = 3


def translate_stories(
    source: Path, record: Path, settings: TranslatorSettings, code: str, output: Path
) -> None:
    """Stories keep their order, ids and labels."""
    stories, writer = read_items(source), Writer(checkpoint_folder(record), settings, "score")
    languages = stories[0].language, settings["language"]
    writer.set_languages(*languages)
    if settings["prefix"] is None:
        writer.prefix = _instruction(writer, *languages)
    owners = {text: story.id for story in stories for text in (*story.whole_context, *story.candidates)}
    sentences = list(owners)
    writer.check_vocabulary(sentences, languages[0])
    inputs = writer.inputs(sentences)
    for sentence, ids in zip(sentences, inputs, strict=True):
        if len(ids) > writer.limit:
            raise EnsueError(
                f"Story {owners[sentence]} has a sentence of {len(ids)} tokens, and the model reads at most "
                f"{writer.limit}. Shorten it: {sentence[:60]!r}"
            )
    logger.info("Translating %d sentences on %s in %s", len(inputs), writer.network.device, writer.precision)
    with job_progress(output, [source], [record], settings, code) as progress:
        written = write_all(writer, inputs, {"beams": settings["beams"]}, progress)
        texts = dict(zip(sentences, written, strict=True))
        texts |= _fill_gaps(writer, texts, owners)
        translated = [_translated(story, texts, settings["language"]) for story in stories]
        _report(output, texts, translated)
        write_items(output, translated)


def _fill_gaps(writer: Writer, texts: Mapping[str, str], owners: Mapping[str, str]) -> dict[str, str]:
    """Return a translation for each sentence that came out without a word.

    Beam search can prefer an empty output, or a loop of unknown tokens, so the second try is greedy. The
    original must not take its place: an ending in another language would give the answer away.
    """
    gaps = [sentence for sentence, text in texts.items() if not _has_words(text)]
    filled = {sentence: texts[sentence] or sentence for sentence in gaps if not _has_words(sentence)}
    lost = [sentence for sentence in gaps if _has_words(sentence)]
    if not lost:
        return filled
    logger.info("Translating %d sentences again, which came out without a word", len(lost))
    written = write_all(writer, writer.inputs(lost), {"beams": 1, "min_tokens": _LEAST_TOKENS})
    for sentence, text in zip(lost, written, strict=True):
        if not _has_words(text):
            raise EnsueError(
                f"{writer.settings['checkpoint']} writes no word for this sentence of story "
                f"{owners[sentence]}: {sentence[:60]!r}. Reword it, or choose another `checkpoint`."
            )
        filled[sentence] = text
    return filled


def _has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)


def _instruction(writer: Writer, source: str, target: str) -> str:
    """T5 lists a prefix for each pair of languages, and Marian a token for each target."""
    name, tokenizer = writer.settings["checkpoint"], writer.tokenizer
    if marks := getattr(tokenizer, "supported_language_codes", None):
        codes = {mark.strip("<>"): place for place, mark in enumerate(marks)}
        return f">>{code_for(target, codes, writer.settings['language_tokens'])}<< "
    tasks = getattr(writer.network.config, "task_specific_params", None) or {}
    named = ((re.fullmatch("translation_([a-z]+)_to_([a-z]+)", task), entry) for task, entry in tasks.items())
    pairs = {match.groups(): entry.get("prefix", "") for match, entry in named if match}
    marian = tuple(getattr(tokenizer, side, None) or "" for side in ("source_lang", "target_lang"))
    if all(map(two_letter_code, marian)):
        pairs[marian] = ""
    for pair, prefix in pairs.items():
        if all(map(same_language, pair, (source, target))):
            return str(prefix)
    if pairs:
        raise EnsueError(
            f"{name} translates {', '.join(' to '.join(pair) for pair in sorted(pairs))}, but not "
            f"{primary_language(source)} to {primary_language(target)}. Choose another `checkpoint`, or give "
            "the `prefix` that asks for it."
        )
    return ""


def _translated(story: Item, texts: Mapping[str, str], language: str) -> Item:
    context, candidates = (tuple(map(texts.__getitem__, part)) for part in (story.context, story.candidates))
    following = tuple(texts[sentence] for sentence in story.following)
    return replace(story, context=context, candidates=candidates, following=following, language=language)


def _report(output: Path, texts: Mapping[str, str], stories: Sequence[Item]) -> None:
    if same := [sentence for sentence, text in texts.items() if sentence == text]:
        message = "%s: %d of %d sentences came out unchanged, such as %r."
        logger.warning(message, output, len(same), len(texts), same[0][:60])
    if alike := [story.id for story in stories if len(set(story.candidates)) < len(story.candidates)]:
        logger.warning(
            "%s: stories whose endings are now the same: %d, such as %s.", output, len(alike), alike[0]
        )
