"""Carry out a guide's commands in an empty folder: python tests/guides.py docs/guides/NAME.md

A block with a `title` is a file to write, and one of `sh` or `python` is run. A block of `text` shows some of
the output of the block before it. Any other block is only an example.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```', re.S | re.M)
END_OF_STEP = "--- the step ends here ---"


@dataclass
class Step:
    commands: str
    shown: list[str] = field(default_factory=list)


def steps_of(page):
    steps = []
    for language, title, body in BLOCK.findall(page.read_text("utf-8")):
        if title:
            folder, file = shlex.quote(str(Path(title).parent)), shlex.quote(title)
            steps.append(Step(f"mkdir -p {folder}\nprintf %s {shlex.quote(body)} > {file}"))
        elif language == "sh":
            steps.append(Step(body))
        elif language == "python":
            steps.append(Step(f"python -c {shlex.quote(body)}"))
        elif language == "text":
            steps[-1].shown += body.splitlines()
    return steps


def outputs_of(steps, folder):
    """One shell takes all the steps, so that a `cd` holds for the later ones."""
    script = "".join(f"{step.commands}\necho {shlex.quote(END_OF_STEP)}\n" for step in steps)
    done = subprocess.run(
        ["bash", "-ec", f"exec 2>&1\n{script}"],
        cwd=folder,
        env=os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "COLUMNS": "120"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    outputs = done.stdout.split(f"{END_OF_STEP}\n")[:-1]
    assert len(outputs) == len(steps)
    return outputs


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as empty:
        print(*filter(None, outputs_of(steps_of(Path(sys.argv[1])), empty)), sep="\n--------\n")
