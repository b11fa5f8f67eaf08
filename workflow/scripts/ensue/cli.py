"""The `ensue` command."""

import argparse
import io
import json
import logging
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import partial, reduce
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml

from ensue import launcher
from ensue.corpora import formats
from ensue.corpora.languages import language_fault
from ensue.corpora.new_items import read_new_items
from ensue.corpora.reading import Reading
from ensue.corpora.segmentation import Segmenter
from ensue.corpora.stories import with_unique_ids
from ensue.datasets.story_collection import read_collection
from ensue.errors import EnsueError
from ensue.records.repeated_keys import refuse_repeated_keys

logger = logging.getLogger(__name__)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper) and isinstance(sys.stderr, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.basicConfig(format="warning: %(message)s", level=logging.WARNING)
    try:
        # argparse would take some of Snakemake's arguments, such as --help, for its own.
        if arguments[:1] == ["run"]:
            launcher.run(arguments[1:])
        args = _parser().parse_args(arguments)
        return args.command(args) or 0
    except EnsueError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except BrokenPipeError:
        # The reader, such as `head`, has enough. Python would try to flush the pipe again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="ensue", description="Can language models tell what follows?")
    parser.add_argument("--version", action="version", version=f"ensue {version('ensue')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("run", help="run the workflow in this folder; takes Snakemake's arguments")
    summary = "say whether each built table is current, or stale and why; exit with 1 if any is stale"
    status = commands.add_parser("status", help=summary, description=f"{summary}. Builds nothing.")
    status.set_defaults(command=_status)
    add_list = partial(status.add_argument, nargs="+", action="extend", default=[])
    add_list("--configfile", "--configfiles", type=Path, metavar="FILE", help="as you give it to `ensue run`")
    add_list("--config", "-C", type=_setting, metavar="KEY=VALUE", help="likewise")
    summary = "print what the pipeline reads from an input, as JSON Lines"
    inspect = commands.add_parser("inspect", help=summary, description=summary)
    inspect.set_defaults(command=_inspect)
    add = inspect.add_argument
    add("path", metavar="PATH", help="a file, folder or archive")
    add("--format", choices=formats.FORMATS, help="default: told from the path")
    add("--language", metavar="L", help="a code such as id or pt (default: from the file's name, or en)")
    add(
        "--columns",
        type=_mapping,
        metavar="YAML",
        help="stories: other headers, such as '{context: [S1, S2, S3, S4], right: Good, wrong: Bad}'",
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
        type=_option,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="documents: a setting of one format, such as text_field=body; may be repeated",
    )
    summary = "apply a trained run to new stories or passages, and print JSON Lines"
    score = commands.add_parser("score", help=summary, description=summary)
    score.set_defaults(command=_score)
    add = score.add_argument
    add("run", metavar="RUN", help="a folder such as results/runs/MODEL/DATA/seed-0")
    add(
        "file", metavar="FILE", help="a table of stories, or of contexts and candidates; answers are optional"
    )
    add(
        "--columns", type=_mapping, metavar="YAML", help="other headers: '{context: [A, B], endings: [C, D]}'"
    )
    add("--vectors", metavar="FILE", help="the word vectors of a fastText or BiLSTM run")
    return parser


def _mapping(text: str) -> dict[str, Any]:
    value = _yaml(text)
    if not isinstance(value, dict):
        raise argparse.ArgumentTypeError("expected '{KEY: VALUE, ...}', with a space after each colon")
    return value


def _option(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("expected KEY=VALUE")
    return key, _yaml(value)


def _setting(text: str) -> dict[str, Any]:
    """Snakemake reads these as text, which the schema then gives its types."""
    key, _ = _option(text)
    return {key: _yaml(text.partition("=")[2], yaml.BaseLoader)}


def _yaml(text: str, loader: Any = yaml.SafeLoader) -> Any:
    refuse_repeated_keys(text, "The command line")
    try:
        return yaml.load(text, loader)
    except yaml.YAMLError as error:
        raise argparse.ArgumentTypeError(f"not YAML: {error}") from error


def _status(args: argparse.Namespace) -> int:
    from ensue.studies.configuration import CONFIG_FILE, merged, read_configuration
    from ensue.studies.status import statuses

    files = [*filter(Path.exists, [CONFIG_FILE]), *args.configfile]
    lines = statuses(reduce(merged, [*map(read_configuration, files), *args.config], {}))
    for name, why in lines.items():
        print(name.ljust(max(map(len, lines))), f"stale: {why}" if why else "current", sep="  ")
    if not lines:
        print("No table has been built in this folder.", file=sys.stderr)
    return int(any(lines.values()))


def _score(args: argparse.Namespace) -> None:
    from ensue.scoring import load_run

    run = load_run(args.run, args.vectors)
    items = read_new_items(args.file, run.side, args.columns)

    def verdict(scores: tuple[float, ...]) -> dict[str, Any]:
        if len(scores) == 1:
            return {"belongs": scores[0] > 0} if run.has_threshold else {}
        return {"choice": scores.index(max(scores)) if scores.count(max(scores)) == 1 else None}

    _print(
        {"id": item.id, "candidates": item.candidates, "scores": scores, **verdict(scores)}
        for item, scores in zip(items, run.score_items(items), strict=True)
    )


def _inspect(args: argparse.Namespace) -> None:
    if args.language and (fault := language_fault(args.language)):
        raise EnsueError(f"--language: {fault}")
    format = args.format or (formats.STORIES if args.columns else formats.infer_format(args.path))
    unused = {
        "--columns": args.columns and format != formats.STORIES,
        "--extractor": args.extractor and format != "wikipedia",
        "--abbreviations": args.abbreviations and format == formats.STORIES,
        "--option": args.option and format == formats.STORIES,
    }
    if flags := [flag for flag, given in unused.items() if given]:
        raise EnsueError(f"The format {format} has no use for {' or '.join(flags)}.")
    if format == formats.STORIES:
        _print_stories(args)
    else:
        _print_documents(args, format)


def _print_stories(args: argparse.Namespace) -> None:
    writers = read_collection(args.path, args.language or "en", args.columns)
    _print(
        {"id": each.id, "context": each.context, "candidates": each.candidates, "label": each.labels.index(1)}
        for each in with_unique_ids([story for stories in writers.values() for story in stories])
    )


def _print_documents(args: argparse.Namespace, format: str) -> None:
    language = args.language or formats.infer_language(args.path, format)
    if not language:
        logger.warning("Reading the text as English. Give --language for another.")
    options = dict(args.option) | ({"extractor": args.extractor} if args.extractor else {})
    reading = Reading(Segmenter(language or "en", tuple(args.abbreviations)), options=options)
    try:
        documents = formats.document_reader(format)(args.path, reading)
        printed = _print({"id": each.id, "title": each.title, "runs": each.runs} for each in documents)
    except EnsueError:
        _print_drops(reading)
        raise
    _print_drops(reading)
    if not printed:
        raise EnsueError(f"{args.path} holds no usable documents.")


def _print(records: Iterable[Mapping[str, Any]]) -> int:
    count = 0
    for record in records:
        print(json.dumps(record, ensure_ascii=False))
        count += 1
    sys.stdout.flush()
    return count


def _print_drops(reading: Reading) -> None:
    for reason, count in reading.drops.most_common():
        print(f"dropped {count}: {reason}", file=sys.stderr)
