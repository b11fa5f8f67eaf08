"""Removing bold and italics while keeping the apostrophe of `l'''Écho''`."""

import re

_RUN = re.compile(r"('{2,})")


def remove_emphasis(line: str) -> str:
    """Read runs of apostrophes as MediaWiki does, which the parser library does not."""
    if "''" not in line:
        return line
    parts = _RUN.split(line)
    texts, runs = parts[::2], [len(run) for run in parts[1::2]]
    for at, length in enumerate(runs):
        if length == 4 or length > 5:
            runs[at] = 3 if length == 4 else 5
            texts[at] += "'" * (length - runs[at])
    if sum(length != 3 for length in runs) % 2 and sum(length != 2 for length in runs) % 2:
        # Neither is closed, so one bold mark is really an apostrophe and an italic mark.
        bold = [at for at, length in enumerate(runs) if length == 3]
        if bold:
            texts[min(bold, key=lambda at: _unlikeliness(texts[at], texts[at + 1]))] += "'"
    return "".join(texts)


def _unlikeliness(before: str, after: str) -> int:
    if not before or before.endswith(" "):
        return 2
    # MediaWiki ignores what follows, and so misplaces the apostrophe when a bold word comes first.
    if before[-1].isalpha() and after[:1].isalnum():
        return -1
    return 0 if before[-2:-1] in ("", " ") else 1
