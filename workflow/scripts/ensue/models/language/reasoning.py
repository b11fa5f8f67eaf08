"""Reasoning that a model leaves in its reply. Its marks are known by their shape, not by their names."""

import regex

_SHAPES = [
    # Special tokens that name a channel between them, as <|channel|>final<|message|>.
    r"<\|\w+\|>(?:[a-z]{2,}<\|\w+\|>)+",
    # <think>, </think>, <|begin_of_thought|>, <channel|> and ◁think▷.
    r"[<◁]+[|｜]?/?\p{L}[\w:▁-]*[|｜]?[>▷]+",
    # [THINK] and [BEGIN FINAL RESPONSE].
    r"\[[A-Z][A-Z_ ]{3,}\]",
    # A closing mark in any other brackets.
    r"[\p{Ps}\p{Pi}\p{S}]+/\p{L}[\w ]*[\p{Pe}\p{Pf}\p{S}]",
]
MARK = regex.compile("|".join(_SHAPES))
# This is put before a text that is known to be all reasoning.
OPENING_MARK = "<think>"
_FORMATTING = regex.compile(r"</?(?:b|i|u|p|br|em|strong|span|code)>")
_LONE_LETTER = regex.compile(r"\W*[A-Za-z]\W*")
_NAMES_ANSWER = regex.compile("answer|final|box", regex.I)
_NAMES_REASONING = regex.compile("think|thought|reason|analysis", regex.I)


def without_reasoning(text: str) -> str:
    """Blank out the marks and what may be reasoning. All that remains keeps its place in the text."""
    text = _FORMATTING.sub(lambda tag: " " * len(tag[0]), text)
    marks = MARK.findall(text)
    if not marks:
        return text
    pieces, kept = MARK.split(text), []
    for number, piece in enumerate(pieces):
        is_answer = _is_outside(number, marks) or _is_presented(number, pieces, marks)
        kept.append(piece if is_answer else " " * len(piece))
        if number < len(marks):
            kept.append("\n" * len(marks[number]))
    return "".join(kept)


def end_of_reasoning(text: str) -> int | None:
    """Where the text goes on after its reasoning: 0 if it has no marks, and None if a block stays open."""
    marks = list(MARK.finditer(text))
    if not marks:
        return 0
    if not _is_outside(len(marks), [mark[0] for mark in marks]):
        return None
    return len(text) - len(text[marks[-1].end() :].lstrip())


def _is_presented(number: int, pieces: list[str], marks: list[str]) -> bool:
    """Some models end with their letter between marks: <answer>B</answer>."""
    if not _LONE_LETTER.fullmatch(pieces[number]) or "".join(pieces[number + 1 :]).strip():
        return False
    mark = marks[max(number - 1, 0)]
    if any(pieces[at].strip() and _is_outside(at, marks) for at in range(number)):
        # After a reply, it may as well be a note on that reply.
        return bool(_NAMES_ANSWER.search(mark))
    return not _NAMES_REASONING.search(mark)


def _is_outside(number: int, marks: list[str]) -> bool:
    """Whether the piece of text before this mark lies outside every block."""
    if number == 0:
        # Some chat templates open the block themselves, and the reply then starts inside it.
        return not _is_closing(marks[0]) and any("/" in mark for mark in marks)
    before = marks[number - 1]
    if number < len(marks):
        return _is_closing(before) and not _is_closing(marks[number])
    return _is_closing(before) or before != marks[0]


def _is_closing(mark: str) -> bool:
    return "/" in mark or (mark.endswith("|>") and not mark.startswith("<|"))
