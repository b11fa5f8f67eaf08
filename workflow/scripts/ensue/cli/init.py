"""`ensue init`: a small study to start from."""

import argparse
from pathlib import Path

from ensue.errors import EnsueError
from ensue.installation import ROOT
from ensue.records.files import write_text

STARTER, STORIES = ROOT / "resources/demo/starter", ROOT / "resources/demo/stories/en"


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "start a study: a configuration, a spreadsheet of sample stories, and a paper that shows them"
    init = commands.add_parser("init", help=summary, description=summary)
    init.set_defaults(command=_init)
    init.add_argument(
        "folder", nargs="?", type=Path, default=Path(), metavar="FOLDER", help="by default, here"
    )


def _init(args: argparse.Namespace) -> None:
    texts = {name: (STARTER / name).read_text("utf-8") for name in ("config/config.yaml", "paper.tex")}
    first, *others = ((STORIES / f"{split}.csv").read_text("utf-8") for split in ("train", "dev", "test"))
    texts["stories.csv"] = first + "".join(text.partition("\n")[2] for text in others)
    if taken := [file for name in texts if (file := args.folder / name).exists()]:
        raise EnsueError(f"{taken[0]} is there already, so nothing was written. Name a new folder.")
    for name, text in texts.items():
        try:
            (args.folder / name).parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise EnsueError(f"Could not make the folder {error.filename}: {error.strerror}.") from error
        write_text(args.folder / name, text)
    print(f"Wrote {', '.join(str(args.folder / name) for name in texts)}. In that folder: ensue run study")
