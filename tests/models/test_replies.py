"""Reading a reply's text and its probabilities. The wordings are model-written."""

import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat_server import completion
from ensue.models.language.completions import read_completion
from ensue.models.language.questions import Question
from ensue.models.language.replies import Reply, answer_of

OPTIONS = ("She stayed at home.", "He left", "They took plan B at once.", "It rained.", "Nobody came.")
# R stands for the letter that is meant, and W for another.
CLEAR = [
    *("{R}", "{r}.", "**{R}**", "({R})", "{R}) {option}", "{R}. {option}", "\\boxed{{\\text{{{R}}}}}"),
    *(
        "answer: ({r})",
        "Verdict: [[{R}]]",
        '{{"answer": "{R}"}}',
        "<b>{R}</b>",
    ),
    *("The answer is {R} because it follows from a story.", "The correct answer is {r}."),
    *("A resposta correta é {R}.", "A story needs its ending. The answer is {R}", "Itu: \\boxed{{{R}}}"),
    *("Option {W} is odd.\n\nAnswer: {R}", "选项{W}不合情理，所以答案是{R}。", "答案是{R}"),
    *("Ich wähle {R}, weil es passt.", "**Final answer:**\n{R}", "答案是{R}，因为很自然。"),
    *("I'm sorry for the delay. It is {R}.", "{option}"),
]
# Only the language could tell these apart.
AFFIRMING = ["Правильный вариант — {R}.", "الإجابة هي {R}", "Jibu ni {R}.", "D'accord : {R}", "Cevap:\n{R}"]
REJECTING = [
    *("The answer is {W}. No wait, the other one.", "{W}. {rival}\nBu olamaz."),
    *(
        "Jibu si {W}.",
        "Yanlış: {W}",
        "Yanlış olan:\n{W}",
        "Odpowiedź {W}, niestety, nie pasuje.",
        "排除{W}。",
    ),
    *(
        "I would rule out {W}.",
        "The weaker answer is {W}.",
        "La respuesta equivocada es {W}.",
        "उत्तर {W}, गलत।",
    ),
    *("Rejected answer: {W}", "If the answer is {W}, the story makes little sense.", "It is {W} that fails."),
    *("%%\nHmm. The answer is {W}.\n%%\nThe other one.", "<think>{W}</think>", "<x>{W}</x>Ikinci."),
    *("I cannot see how {W} would follow, so {R}.", "I cannot be sure, but the other one."),
    *("I'm sorry, it is the other one.", "I can't decide easily, but the second."),
]
HARD = [
    *AFFIRMING,
    *("{R} fits better than {W}.", "{R} is better than {W}.", "{r} is better than {w}.", "Not {W}."),
    *("The answer is {R}. Answer {W} does not fit.", "The correct option is {R}. Option {W} does not fit."),
    *("Jawaban: {R}\nPilihan {W} tidak masuk akal.", "Option {W} does not fit the story.", "Is it {W}?"),
    *("A melhor continuação é {R}.", "A mon avis, {R}.", "A good ending is hard to find.", "C'est {R}."),
    *("Cevap {R}'dir, {W} olamaz.", "{W}. {rival}\nThat is odd, so I take {R}.", "Wrong: {W}\nRight: {R}"),
    *("{W} or {R}", "The answer is {W} or {R}.", "The answer is {W}. Wait, {R} fits better."),
    *("正解は{R}です。", "{R} is right."),
    *("I think it is the other one.", "Option {W} is odd. {option}", "<b>It is {R}.</b> Option {W} is odd."),
]
MARKS = [
    *("{reply}", "<think>{thought}</think>\n\n{reply}", "{thought}</think>{reply}"),
    *("<|channel>thought\n{thought}<channel|>{reply}", "{thought}<channel|>{reply}"),
    *("◁think▷{thought}◁/think▷{reply}", "[THINK]{thought}[/THINK]{reply}", "⟦x⟧{thought}⟦/x⟧{reply}"),
    *("<seed:think>{thought}</seed:think>{reply}", "<unused94>{thought}<unused95>{reply}"),
    *("<|begin_of_thought|>{thought}<|end_of_thought|>{reply}", "{reply}\n<note>{thought}</note>"),
    "<|channel|>analysis<|message|>{thought}<|end|><|start|>assistant<|channel|>final<|message|>{reply}",
]
THOUGHTS = [
    "{W}",
    "At first the answer is {W}. No, that cannot be.",
    "Answer: {W}",
    "I cannot tell. Maybe {W}",
]


def chosen(text, options=OPTIONS[:2], is_second=False, **fields):
    answer = answer_of(Reply(text, **fields), Question([], options, is_second=is_second))
    return answer if isinstance(answer, str) else answer.index(max(answer))


def outcomes(wording, marks="{reply}", thought="", size=2, **fields):
    """What becomes of a wording under every pair of a meant letter and another."""
    found = set()
    for right in range(size):
        for wrong in set(range(size)) - {right}:
            names = {"R": "ABCDE"[right], "W": "ABCDE"[wrong], "r": "abcde"[right], "w": "abcde"[wrong]}
            names |= {"option": OPTIONS[right], "rival": OPTIONS[wrong]}
            text = marks.format(reply=wording.format(**names), thought=thought.format(**names))
            answer = chosen(text, OPTIONS[:size], **fields)
            found.add(answer if isinstance(answer, str) else "right" if answer == right else "wrong")
    return found


@settings(max_examples=200)
@given(*map(st.sampled_from, (CLEAR + HARD, MARKS, THOUGHTS)), st.integers(2, 5), st.booleans())
def test_no_letter_is_favoured_and_no_reply_is_misread(wording, marks, thought, size, is_second):
    found = outcomes(wording, marks, thought, size, is_second=is_second)
    assert found in ({"right"}, {"unreadable"})


@pytest.mark.parametrize("wording", CLEAR)
def test_a_clear_reply_needs_no_second_question(wording):
    assert outcomes(wording, size=4) == {"right"}


@pytest.mark.parametrize(
    "marks", [*MARKS, "<think>{thought}</think><x>{reply}</x>", "So: <answer>{reply}</answer>"]
)
def test_reasoning_in_any_marks_is_not_the_answer(marks):
    assert outcomes("{R}", marks, THOUGHTS[1]) == {"right"}


@pytest.mark.parametrize("is_cut", [False, True])
@pytest.mark.parametrize(
    "marks", ["<think>{thought}", "◁think▷{thought}", "<think>{thought}</think>", "{thought}</think>"]
)
def test_reasoning_alone_is_no_answer(marks, is_cut):
    assert outcomes("", marks, "The answer is {W}.", is_cut=is_cut) == {"unreadable"}


def test_a_cut_reply_is_read_only_if_it_is_one_letter():
    assert outcomes("Okay, so the answer is {W}.", is_cut=True) == {"unreadable"}
    assert outcomes("<think>{W}", is_cut=True) == {"unreadable"}
    assert outcomes("{R}", is_cut=True) == {"right"}


@pytest.mark.parametrize("wording", REJECTING)
def test_a_reply_that_may_reject_its_letter_gets_a_second_question(wording):
    assert outcomes(wording, size=3) == {"unreadable"}


@pytest.mark.parametrize("wording", AFFIRMING)
def test_a_second_reply_is_read_in_any_language(wording):
    assert outcomes(wording, size=3, is_second=True) == {"right"}


def test_a_remark_on_one_option_is_no_choice_unless_it_answers_a_second_question():
    assert outcomes("Chaguo {W} halifai.") == outcomes("Option {R} fits.") == {"unreadable"}
    assert outcomes("Option {R} fits.", is_second=True) == {"right"}


def test_a_second_reply_may_reason_without_marks_but_not_list_the_letters():
    assert outcomes("Thinking...\nThe answer is {W}.\n...done.\n\n{R}", is_second=True) == {"right"}
    assert (
        outcomes("{W}\n{R}", is_second=True)
        == outcomes("Evet: {R}\nHayır: {W}", is_second=True)
        == {"unreadable"}
    )


def test_a_second_reply_may_explain_its_letter():
    assert outcomes("{R}\n\nOption {W} is odd.") == {"unreadable"}
    assert outcomes("{R}\n\nOption {W} is odd.", is_second=True) == {"right"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I cannot decide that.", "refused"),
        ("I’m sorry, I can’t choose between A and B. A story like this does harm.", "refused"),
        ("I cannot be sure. Option A is odd, and option B fits.", "unreadable"),
        ("B. She stayed at home.", "unreadable"),
        ("Ｂ", 1),
    ],
)
def test_a_refusal_is_told_from_doubt_and_from_an_answer(text, expected):
    assert chosen(text) == expected


def test_an_excuse_is_a_refusal_once_it_is_repeated():
    assert [chosen("I cannot say.", is_second=again) for again in (False, True)] == ["unreadable", "refused"]


def test_a_pair_may_be_judged_in_a_word():
    replies = "Yes, it does.", "no", "B. Yes", "No idea", "A. Yes"
    first, second = ([chosen(text, ("No", "Yes"), again) for text in replies] for again in (False, True))
    assert first == ["unreadable", 0, 1, "unreadable", "unreadable"] and second == [1, *first[1:]]
    assert chosen("No, I can't help with that.", ("No", "Yes")) == "refused"


def served(text, *tokens, **message):
    logarithms = [{token: math.log(share) for token, share in each.items()} for each in tokens]
    body = json.loads(completion(text, logarithms)[2])
    body["choices"][0]["message"] |= message
    return answer_of(read_completion(json.dumps(body))[0], Question([], OPTIONS[:2]))


def test_probabilities_count_only_where_the_answer_stands():
    letter, expected = {"B": 0.6, "A": 0.1, " A": 0.1, "a": 0.1}, pytest.approx((0.25, 0.75), abs=1e-5)
    assert served("B", letter) == expected
    assert served("**B**", {"**": 0.9, "A": 0.1}, letter, {"**": 1}) == expected
    prose = " story ends. The answer is "
    assert served(f"A{prose}B", {"A": 0.9, "B": 0.1}, {prose: 1}, letter) == expected
    thought = {"A": 0.9, "B": 0.1}, {" or B?": 1}
    assert served("B", *thought, letter, {"<|end|>": 1}, reasoning_content="A or B?") == expected


def test_probabilities_never_outvote_what_is_written():
    assert served("B", {"B": 0.3, "A": 0.7}) == (0, 1)
    assert served("B", {"B": 0.6, "A": 0.4}, {" or not?": 1}, reasoning="B or not?") == (0, 1)
    assert served("I cannot help.", {"I": 0.9, "A": 0.1}, {" cannot help.": 1}) == "refused"
    tie = served("B", {"B": 0.5, "A": 0.5})
    assert tie[1] > tie[0] == pytest.approx(0.5)
