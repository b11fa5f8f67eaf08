"""What raters are asked. Returned sheets are read by these headers, so a header never changes."""

from dataclasses import dataclass

ID, COMMENT = "id", "comment"
# Systems are named by their training data, and the story's own ending stands among them under this name.
GOLD = "Gold"


@dataclass(frozen=True)
class Question:
    """The answer is yes or no, or else a whole number from `least` to the `most` of its row."""

    name: str
    header: str
    wording: str
    least: int | None = None


@dataclass(frozen=True)
class Task:
    title: str
    instructions: str
    questions: tuple[Question, ...]


TASKS = {
    "choice": Task(
        "Choose the ending",
        "Each row has the start of a story and its possible endings. Read them, and choose the ending that "
        "completes the story sensibly. If you cannot decide, choose the likelier one.",
        (Question("answer", "answer", "Which ending fits the story? Give its number.", least=1),),
    ),
    "endings": Task(
        "Rate the endings",
        "Each row has the start of a story and one ending. A story comes up several times: judge each row "
        "by itself. Answer all six questions. If the ending keeps to the story's language, E and F are both "
        "no. If there is no ending, every answer is no.",
        (
            Question(
                "A",
                "A: free of repetition",
                "Is the ending free of repetition? No, if it repeats itself or a sentence of the story.",
            ),
            Question("B", "B: common sense", "Does the ending follow common sense, given the story?"),
            Question("C", "C: fluent", "Is the ending a fluent sentence in the story's language?"),
            Question("D", "D: good flow", "With this ending, does the whole story flow well?"),
            Question(
                "E",
                "E: natural code-mixing",
                "Does the ending mix in another language, in a way that a bilingual speaker might?",
            ),
            Question(
                "F",
                "F: unnatural code-mixing",
                "Does the ending mix in another language, in a way that no bilingual speaker would?",
            ),
        ),
    ),
    "translation": Task(
        "Rate the translations",
        "Each row has a sentence from a story, and its translation. Rate the meaning and the language apart: "
        "a translation can read well and say the wrong thing.",
        (
            Question(
                "adequacy",
                "adequacy",
                "How much of the original's meaning is kept? 5: all. 4: most. 3: much. 2: little. 1: none.",
                least=1,
            ),
            Question(
                "fluency",
                "fluency",
                "How well does the translation read? 5: flawless. 4: good. 3: not like a native speaker. "
                "2: broken. 1: incomprehensible.",
                least=1,
            ),
        ),
    ),
    "analysis": Task(
        "Analyse the stories",
        "Each row has the numbered sentences of a story, and its ending. Read both, then answer.",
        (
            Question("temporal", "temporal", "Does the story depend on the order or timing of its events?"),
            Question("causal", "causal", "Does one event of the story cause another?"),
            Question(
                "sentences",
                "sentences needed",
                "How many of the numbered sentences, at the least, are needed to infer the ending? "
                "They may stand anywhere in the story.",
                least=0,
            ),
        ),
    ),
}
