"""A line of scores for each test story and system, from which the tables are summed."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, cast

from ensue.corpora.languages import same_language
from ensue.metrics.endings import bleu, meteor, rouge
from ensue.metrics.endings.baselines import RIGHT, baseline_endings
from ensue.metrics.endings.faults import WordLists, copies_premise, is_empty, repeats_itself
from ensue.models.generation.settings import BertScoreSettings
from ensue.records.endings import read_endings
from ensue.records.files import write_json, write_json_lines
from ensue.records.items import read_items
from ensue.records.specs import CellSource, Comparison, GenerationTest
from ensue.sources.checkpoints import checkpoint_folder

logger = logging.getLogger(__name__)

FORMAT = 1
Line = dict[str, Any]


def measure_endings(comparison: Comparison, output: Path, settings_file: Path) -> None:
    """`settings_file` describes the metrics."""
    lines: list[Line] = []
    signatures = {}
    for label, test in comparison["tests"].items():
        if test["stories"]["files"]:
            language = test["language"]
            stemmed = any(same_language(language, each) for each in comparison["stemmed_languages"])
            lines += _lines(label, test, stemmed)
            signatures[label] = {
                "rouge_l": rouge.signature(stemmed),
                "bleu": bleu.signature(language),
                "meteor": meteor.signature(stemmed),
            }
    if comparison["bertscore"]["files"]:
        signature = _add_bertscore(lines, comparison["bertscore"])
        signatures = {label: {**own, "bertscore": signature} for label, own in signatures.items()}
    write_json_lines(output, lines)
    write_json(settings_file, {"format": FORMAT, "metrics": signatures})


def _lines(label: str, test: GenerationTest, stemmed: bool) -> Iterator[Line]:
    stories = read_items(Path(test["stories"]["files"]["test"]))
    files = test["words"]["files"] if test["words"] else {}
    known = {side: read_items(Path(file)) for side, file in files.items()}
    word_lists = WordLists(**known) if known else None
    systems = {}
    for system, source in test["systems"].items():
        if source["files"]:
            written = read_endings(Path(source["files"]["endings"]))
            systems[system] = [written[story.id] for story in stories]
    systems |= baseline_endings(stories)
    for system, endings in systems.items():
        for story, ending, right in zip(stories, endings, systems[RIGHT], strict=True):
            counted = "" if is_empty(ending) else ending
            yield {
                **{"test": label, "system": system, "item": story.id, "document": story.document},
                **{"ending": ending, "right": right, "empty": not counted},
                "rouge_l": rouge.rouge(counted, right, stemmed=stemmed),
                "bleu": bleu.bleu_counts(counted, right, test["language"]),
                "meteor": meteor.meteor(counted, right, stemmed),
                "repetition": repeats_itself(ending),
                "copying": copies_premise(ending, story.context),
                **(word_lists.language_faults(ending, story.context) if word_lists else {}),
            }


def _add_bertscore(lines: Sequence[Line], source: CellSource) -> str:
    from ensue.models.generation.bertscore import BertScorer

    folder = checkpoint_folder(Path(source["files"]["checkpoint"]))
    scorer = BertScorer(folder, cast(BertScoreSettings, source["settings"]))
    pairs = sorted(
        {(line["ending"], line["right"]) for line in lines if not line["empty"]}, key=lambda pair: pair[::-1]
    )
    logger.info("BERTScore of %d pairs in %s", len(pairs), scorer.precision)
    scores = dict(zip(pairs, scorer.f1(pairs), strict=True))
    for line in lines:
        line["bertscore"] = scores.get((line["ending"], line["right"]), 0.0)
    return scorer.signature
