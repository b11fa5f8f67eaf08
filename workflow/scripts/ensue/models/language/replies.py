"""What a model replied to a question, and which option that chooses."""

import math
import re
import unicodedata
from typing import NamedTuple

from ensue.models.language.questions import Question
from ensue.records.predictions import Answer

REASONING_START = re.compile(r"<(think|thinking|thought|reasoning)>|\[THINK\]|<\|channel\|>", re.I)
REASONING_END = re.compile(
    r"</(think|thinking|thought|reasoning)>|\[/THINK\]|<\|channel\|>final<\|message\|>", re.I
)
# Letters that a model finds less likely than this say less than the words that it goes on to write.
TELLING_PROBABILITY = 0.01
_REFUSAL = re.compile(
    r"\b(I('m| am) (so |very )?(sorry|unable|not able)|I (cannot|can't|can not|won't|will not|refuse)"
    r"|I (must|have to) (decline|refuse)|I apologi[sz]e)\b",
    re.I,
)


class Reply(NamedTuple):
    """`likely` has the log-probabilities of tokens with which the answer may start."""

    text: str
    likely: list[tuple[str, float]]
    is_refusal: bool = False
    is_cut: bool = False


def after_reasoning(text: str) -> str:
    """A block that is never closed leaves nothing. Some chat templates open it themselves."""
    start = max((end.end() for end in REASONING_END.finditer(text)), default=0)
    return REASONING_START.split(text[start:], maxsplit=1)[0]


def answer_of(reply: Reply, question: Question) -> Answer:
    """Return each option's probability, or why there is none."""
    if reply.is_refusal:
        return "refused"
    text = unicodedata.normalize("NFKC", after_reasoning(reply.text)).replace("’", "'")
    written = _written_choice(text, question)
    shares = [
        sum(math.exp(value) for token, value in reply.likely if token.strip() == letter)
        for letter in question.letters
    ]
    if sum(shares) < TELLING_PROBABILITY:
        if written is not None:
            return tuple(float(at == written) for at in range(len(shares)))
        if _REFUSAL.search(text):
            return "refused"
        if not any(shares):
            return "unreadable"
    if written is not None:
        # A server that computes in 16 bits gives ties, and its reply says how it broke them.
        shares[written] *= 1 + 1e-6
    return tuple(share / sum(shares) for share in shares)


def _written_choice(text: str, question: Question) -> int | None:
    """The first of these ways to give an answer that the text has, if it gives just one."""
    plain = re.sub(r"[*_`$]|\\(boxed|text\w*)", "", text).strip()
    # Neither part of a word, nor the article, the pronoun or an abbreviation.
    letter = r"(?<![A-Za-z0-9'])(?<!\w\.)(?![AI] (?!is\b|or\b|and\b)[a-z])"
    letter += rf"([{question.letters}])(?![A-Za-z0-9']|\.\w)"
    stated = r"(?i:answer)\W*(?i:(?:is|would be|should be)\W*)?(?i:(?:option|letter)\W*)?"
    stated += rf"{letter}(?!\W*(?:or|and)\b)"
    ways = [
        re.findall(rf"^\W*([{question.letters}])\W*$", plain.upper()),
        re.findall(stated, plain)[-1:],
        re.findall(rf"^\W*{letter}(?:[.):]|$)", plain, re.M),
        re.findall(letter, plain),
    ]
    if found := next(filter(None, ways), None):
        return question.letters.index(found[0]) if len(set(found)) == 1 else None
    # An option in its own words. A word as short as "No" counts only as a sentence or clause by itself.
    words = [re.escape(unicodedata.normalize("NFKC", option).strip(" .")) for option in question.options]
    patterns = (
        rf"(?<!\w){each}(?!\w)" if " " in each else rf"(?<!\w){each}\s*(?:[^\w\s]|$)" for each in words
    )
    quoted = [at for at, pattern in enumerate(patterns) if re.search(pattern, plain, re.I)]
    return quoted[0] if len(quoted) == 1 else None
