"""`ensue inspect`: what the pipeline reads from an input."""

import argparse
import logging
import re
import sys
from dataclasses import asdict

from ensue.cli.common import mapping, option, print_records
from ensue.corpora import formats
from ensue.corpora.drops import account_of
from ensue.corpora.input_files import existing_path
from ensue.corpora.languages import language_fault
from ensue.corpora.languages.code_pages import UNDETERMINED
from ensue.corpora.rated_texts import read_rated_texts
from ensue.corpora.reading import Reading
from ensue.corpora.segmentation import Segmenter
from ensue.corpora.text_columns import holds_rated_texts
from ensue.datasets.stories.collection import listed_stories
from ensue.errors import EnsueError
from ensue.records.categories import with_categories
from ensue.records.items import Item

logger = logging.getLogger(__name__)

TEXTS = "texts"


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "print what the pipeline reads from an input, as JSON Lines"
    inspect = commands.add_parser("inspect", help=summary, description=summary)
    inspect.set_defaults(command=_inspect)
    add = inspect.add_argument
    add("path", metavar="PATH", help="a file, folder or archive")
    add("--format", choices=(*formats.FORMATS, TEXTS), help="default: told from the path")
    add("--language", metavar="L", help="a code such as id or pt (default: from the file's name, or en)")
    add(
        "--columns",
        type=mapping,
        metavar="YAML",
        help="tables: other headers, such as '{context: [S1, S2, S3, S4], right: Good, wrong: Bad}'",
    )
    add("--extractor", metavar="NAME", help="wikipedia: clean (the default) or wikiextractor")
    add(
        "--abbreviations",
        type=lambda text: re.findall(r"[^,\s]+", text),
        action="extend",
        default=[],
        metavar="LIST",
        help="documents: words after which no sentence ends, such as Dk.,Bw.",
    )
    add(
        "--option",
        type=option,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="documents: a setting of one format, such as text_field=body; may be repeated",
    )


def _inspect(args: argparse.Namespace) -> None:
    if args.language and (fault := language_fault(args.language)):
        raise EnsueError(f"--language: {fault}")
    format = args.format or (formats.STORIES if args.columns else formats.infer_format(args.path))
    if (
        not args.format
        and format == formats.STORIES
        and holds_rated_texts(existing_path(args.path), args.columns)
    ):
        format = TEXTS
    is_table = format in (formats.STORIES, TEXTS)
    unused = {
        "--columns": args.columns and not is_table,
        "--extractor": args.extractor and format != "wikipedia",
        "--abbreviations": args.abbreviations and is_table,
        "--option": args.option and is_table,
    }
    if flags := [flag for flag, given in unused.items() if given]:
        raise EnsueError(f"The format {format} has no use for {' or '.join(flags)}.")
    if format == formats.STORIES:
        _print_stories(args)
    elif format == TEXTS:
        _print_texts(args)
    else:
        _print_documents(args, format)


def _print_stories(args: argparse.Namespace) -> None:
    print_records(map(_story_record, listed_stories(args.path, args.language or UNDETERMINED, args.columns)))


def _story_record(story: Item) -> dict[str, object]:
    record: dict[str, object] = {"id": story.id, "context": story.context, "candidates": story.candidates}
    if story.following:
        record["following"] = story.following
    record["label"] = story.labels.index(1)
    return with_categories(record, story.categories)


def _print_texts(args: argparse.Namespace) -> None:
    path = existing_path(args.path)
    if path.is_dir():
        raise EnsueError(f"{path} is a folder. Name one table, with a row for each text.")
    texts = read_rated_texts(path, args.language or UNDETERMINED, args.columns)
    print_records(map(_text_record, texts.items))
    if texts.unrated:
        logger.warning(
            "Texts with no rating are left out: %d, such as '%s'.", len(texts.unrated), texts.unrated[0]
        )


def _text_record(text: Item) -> dict[str, object]:
    assert text.rated
    record = {"id": text.id, "text": text.candidates[0], "rating": text.rated.rating, **asdict(text.rated)}
    return with_categories(record, text.categories)


def _print_documents(args: argparse.Namespace, format: str) -> None:
    language = args.language or formats.infer_language(args.path, format)
    if not language:
        logger.warning("Reading the text as English. Give --language for another.")
    options = dict(args.option) | ({"extractor": args.extractor} if args.extractor else {})
    reading = Reading(Segmenter(language or "en", tuple(args.abbreviations)), options=options)
    try:
        documents = formats.document_reader(format)(args.path, reading)
        printed = print_records({"id": each.id, "title": each.title, "runs": each.runs} for each in documents)
    except EnsueError:
        _print_drops(reading)
        raise
    _print_drops(reading)
    if not printed:
        raise EnsueError(f"{args.path} holds no usable documents.")


def _print_drops(reading: Reading) -> None:
    account, lines = account_of(reading.drops), []
    if account.lengths or account.losses:
        lines.append(f"kept {account.summary()}")
    for reason, count in reading.drops.most_common():
        loss = account.losses.get(reason)
        lines.append(f"dropped {count}: {reason}" + (f" ({loss})" if loss else ""))
        lines += [f"    {example}" for example in (loss.examples if loss else ())]
    if templates := account.costliest_templates():
        lines.append("unknown templates, by the sentences that they cost (see docs/reference/wikipedia.md):")
        lines += [f"    {count:,}: {name}" for name, count in templates]
    sys.stderr.writelines(f"{line}\n" for line in lines)
    for warning in account.warnings(reading.segmenter.data.sentence_length):
        logger.warning("%s", warning)
