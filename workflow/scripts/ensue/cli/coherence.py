"""`ensue coherence`: how coherent each text is, and each of its sentences."""

import argparse
from pathlib import Path

from ensue.cli.common import print_records


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "score the coherence of texts and of their sentences, and print JSON Lines"
    coherence = commands.add_parser("coherence", help=summary, description=summary)
    coherence.set_defaults(command=_coherence)
    add = coherence.add_argument
    add("paths", metavar="PATH", nargs="+", type=Path, help="a .txt or .md file, or a folder or zip of them")
    add("--language", metavar="L", help="picks the rules that split sentences, and a file's code page (en)")


def _coherence(args: argparse.Namespace) -> None:
    from ensue.direct.coherence import read_texts, scored_texts

    for record in scored_texts(read_texts(args.paths, args.language)):
        print_records([record])
