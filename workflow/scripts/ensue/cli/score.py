"""`ensue score`: a trained run's scores for new items."""

import argparse
from typing import Any

from ensue.cli.common import mapping, print_records
from ensue.corpora.input_files import existing_path
from ensue.corpora.languages import language_fault
from ensue.corpora.languages.code_pages import UNDETERMINED
from ensue.corpora.new_items import read_new_items
from ensue.corpora.rated_texts import read_unrated_texts
from ensue.corpora.text_columns import names_rated_texts
from ensue.errors import EnsueError
from ensue.records.items import Item


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "apply a trained run to new stories or passages, and print JSON Lines"
    score = commands.add_parser("score", help=summary, description=summary)
    score.set_defaults(command=_score)
    add = score.add_argument
    add("run", metavar="RUN", help="a folder such as results/runs/MODEL/DATA/seed-0")
    add(
        "file", metavar="FILE", help="a table of stories, or of contexts and candidates; answers are optional"
    )
    add(
        "--columns",
        type=mapping,
        metavar="YAML",
        help="other headers: '{context: [A, B], endings: [C, D]}', or '{text: A}' for whole texts",
    )
    add("--language", default="", metavar="L", help="picks the threshold of pairs, and a file's code page")
    add("--test", metavar="NAME", help="the test set whose threshold to take, if the language has several")
    add("--vectors", metavar="FILE", help="the word vectors of a fastText or BiLSTM run")


def _score(args: argparse.Namespace) -> None:
    from ensue.scoring import load_run

    if args.language and (fault := language_fault(args.language)):
        raise EnsueError(f"--language: {fault}")
    run = load_run(args.run, args.vectors, test=args.test)
    if names_rated_texts(args.columns):
        texts = read_unrated_texts(existing_path(args.file), args.language or UNDETERMINED, args.columns)
        scored = zip(texts, run.score_items(texts), strict=True)
        print_records(
            {"id": text.id, "text": text.candidates[0], "score": score} for text, (score,) in scored
        )
        return
    items = read_new_items(args.file, run.side, args.columns, args.language)

    def verdict(item: Item, scores: tuple[float, ...]) -> dict[str, Any]:
        if item.task.has_threshold:
            return {"belongs": scores[0] > 0} if run.has_threshold else {}
        return {"choice": scores.index(max(scores)) if scores.count(max(scores)) == 1 else None}

    print_records(
        {"id": item.id, "candidates": item.candidates, "scores": scores, **verdict(item, scores)}
        for item, scores in zip(items, run.score_items(items), strict=True)
    )
