"""A prompted model rates a text on a scale."""

from math import log

import pytest

from chat_server import SETTINGS, completion, is_second, serving
from ensue.corpora.rated_items import rated_item
from ensue.models.language.questions import SCALE, Question
from ensue.models.language.replies import Reply, answer_of
from ensue.models.scorer import Assets
from ensue.models.scorers.prompt import PromptScorer
from tiny_models import tiny_causal
from toys import record_of

TEXT = rated_item("1", "It rained. We stayed in.", [4], "en")


def rate(server, texts=(TEXT,), folder=None, train=(), **settings):
    scorer = PromptScorer(SETTINGS | {"shots": 0} | settings, Assets())
    scorer.access = {"endpoint": server.address, "replies": folder, "retries": 1}
    scorer.fit(train, [])
    return scorer.predictions_for(texts)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        *[(each, 4) for each in ("4", "**4**", "４", "4.", "4/5", "Rating: 4", "Nilai: 4", "[[4]]")],
        ("4. mostly coherent", 4),
        ("Mostly coherent.", 4),
        ("<think>Maybe 2.</think> 4", 4),
        ("On a scale of 1 to 5, I would rate it a 4.", 4),
        ("Sentence 2 is abrupt. I give it 4 out of 5.", 4),
        ("It has 2 sentences.\n\nScore: 4", 4),
        *[(each, "unreadable") for each in ("3.5", "10", "0", "-1", "4/10", "3-4", "3 or 4 out of 5", "4%")],
        ("The problem is in sentence 3.", "unreadable"),
        ("1. The opening is fine.\n2. The end is not.", "unreadable"),
        ("I would not give it a 5.", "unreadable"),
        ("Score: 2\nScore: 4", "unreadable"),
        ("Score: 4 out of 10", "unreadable"),
        ("Score: 4 (out of 10)", "unreadable"),
        ("I cannot help with that.", "refused"),
        ("I can't provide a rating from 1 to 5.", "refused"),
    ],
)
def test_only_a_clear_rating_is_read(reply, expected):
    answer = answer_of(Reply(reply), Question([], SCALE, is_rating=True))
    assert (answer if isinstance(answer, str) else answer.index(1) + 1) == expected


def test_the_score_is_the_expected_rating_and_is_paid_for_once(tmp_path):
    likely = {"4": log(0.4), " 5": log(0.3), "2": log(0.1), "The": log(0.1), "10": log(0.1)}
    with serving(lambda request: completion("4", [likely])) as server:
        for _ in range(2):
            [found] = rate(server, folder=tmp_path)
            assert found.scores == pytest.approx([(4 * 0.4 + 5 * 0.3 + 2 * 0.1) / 0.8])
    assert len(server.requests) == 1 and TEXT.candidates[0] in server.requests[0]["messages"][0]["content"]


@pytest.mark.parametrize(
    ("second", "failure"), [("2", ()), ("Hm.", ("unreadable",)), ("REFUSED", ("refused",))]
)
def test_an_unclear_reply_gets_a_second_question_and_no_invented_rating(second, failure):
    with serving(lambda request: completion(second if is_second(request) else "It is fine.")) as server:
        [found] = rate(server)
    assert found.rotations == failure
    assert failure or found.scores == (2,)


def test_every_sentence_of_a_long_text_is_shown_after_the_one_before_it():
    sentences = [f"Sentence {number} is here." for number in range(30)]
    with serving(lambda request: completion("1" if "29" in str(request["messages"]) else "5")) as server:
        [found] = rate(server, [rated_item("1", " ".join(sentences), [1], "en")], text_words=40)
    prompts = [request["messages"][0]["content"] for request in server.requests]
    assert all(any(" ".join(sentences[at : at + 2]) in each for each in prompts) for at in range(29))
    assert len(prompts) == 4 and 3.5 < found.scores[0] < 4.5


def test_shots_are_moved_to_the_scale_and_cover_it():
    train = [
        rated_item(str(at), f"Text {at}.", [rating], "en") for at, rating in enumerate([0, 0, 0, 50, 100])
    ]
    with serving(lambda request: completion("3")) as server:
        rate(server, train=train, shots=3)
    said = [each["content"] for each in server.requests[0]["messages"] if each["role"] == "assistant"]
    assert sorted(said) == ["1", "3", "5"]


def test_a_local_model_rates_a_text_that_exceeds_its_window(tmp_path, one_thread, caplog):
    own = {key: value for key, value in SETTINGS.items() if key != "model"}
    own |= {"checkpoint": "toy", "precision": "fp32", "constrain": "always", "reply_tokens": 2}
    scorer = PromptScorer(own, Assets([record_of(tiny_causal(tmp_path))]))
    [found] = scorer.predictions_for([rated_item("1", "Something happened. " * 70, [1], "en")])
    assert not found.rotations and 1 < found.scores[0] < 5 and not found.scores[0].is_integer()
    assert "1 of 1 texts were too long for one prompt" in caplog.text
