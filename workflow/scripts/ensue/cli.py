"""The `ensue` command."""

import argparse
import json
import sys
from importlib import import_module

from ensue.corpora.reading import Reading
from ensue.corpora.segmentation import Segmenter
from ensue.errors import EnsueError


def main() -> int:
    parser = argparse.ArgumentParser(prog="ensue")
    inspect = parser.add_subparsers(required=True).add_parser("inspect")
    inspect.add_argument("path")
    inspect.add_argument("--format", required=True)
    inspect.add_argument("--language", default="en")
    args = parser.parse_args()
    reading = Reading(Segmenter(args.language))
    try:
        for document in import_module(f"ensue.corpora.{args.format}").read(args.path, reading):
            record = {"id": document.id, "title": document.title, "runs": document.runs}
            print(json.dumps(record, ensure_ascii=False))
    except EnsueError as error:
        print(error, file=sys.stderr)
        return 1
    finally:
        for reason, count in reading.drops.most_common():
            print(f"dropped {count}: {reason}", file=sys.stderr)
    return 0
