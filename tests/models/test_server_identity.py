"""One score never mixes two served models, and no reply is paid for twice unasked."""

import itertools
import shutil
import time
from functools import partial
from pathlib import Path

import pytest

from chat_server import ask, is_second, knowing, serving
from ensue.errors import EnsueError

SAME = {"same_model": True}


@pytest.fixture
def server():
    with serving() as running:
        yield running


@pytest.mark.parametrize("sign", ["system_fingerprint", "model"])
def test_a_reply_of_another_model_stops_the_run_and_is_not_paid_for_again(server, tmp_path, sign):
    server.answer = partial(knowing, **{sign: "one"})
    ask(server, 1, tmp_path)
    server.answer = partial(knowing, **{sign: "two"})
    with pytest.raises(EnsueError, match=r"was one, and is now two.*`same_model: true`"):
        ask(server, 2, tmp_path)
    assert len(server.requests) == 3
    assert ask(server, 2, tmp_path, SAME) == [1] * 4 and len(server.requests) == 4


def test_a_reply_of_another_model_does_not_outlast_the_return_of_the_first(server, tmp_path):
    server.answer = first = partial(knowing, system_fingerprint="one")
    ask(server, 1, tmp_path)
    server.answer = partial(knowing, system_fingerprint="two", choice={"message": {"content": "B"}})
    with pytest.raises(EnsueError):
        ask(server, 2, tmp_path)
    server.answer = first
    assert ask(server, 2, tmp_path) == ask(server, 2, tmp_path, SAME) == [1] * 4


def test_a_dated_name_settles_a_varying_fingerprint(server, tmp_path):
    turns = itertools.count()
    server.answer = lambda each: knowing(each, model="toy-2024-08-06", system_fingerprint=f"fp{next(turns)}")
    assert ask(server, 2, tmp_path) == [1] * 4
    server.answer = partial(knowing, model="toy-2024-11-20")
    with pytest.raises(EnsueError, match="toy-2024-11-20"):
        ask(server, 3, tmp_path)


def test_another_entry_in_models_stops_the_run_before_any_payment(server, tmp_path):
    def listed(root, seconds):
        return [
            {"id": "toy", "root": root, "created": time.time() + seconds, "permission": [{"id": seconds}]}
        ]

    server.models = listed("weights/one", 0)
    ask(server, 1, tmp_path)
    server.models = listed("weights/one", 5)
    assert ask(server, 2, tmp_path) == [1] * 4
    server.models = listed("weights/two", 9)
    with pytest.raises(EnsueError, match="`root` in /models of toy was weights/one"):
        ask(server, 3, tmp_path)
    assert len(server.requests) == 4


def test_an_address_that_never_answered_binds_nothing(server, tmp_path):
    with serving(lambda _: (404, {}, "")) as mistyped, pytest.raises(EnsueError, match="404"):
        ask(mistyped, 1, tmp_path)
    assert ask(server, 1, tmp_path) == [1, 1]


def test_replies_of_format_1_are_adopted_once_and_read_by_todays_rules(server, tmp_path):
    """The file was written by the release that had format 1.

    Its stories' replies are a letter with probabilities, prose, a bold letter whose first token favours A,
    reasoning in rare marks, a provider's error, a NaN, and an unclear comparison.
    """
    old = Path(shutil.copy(Path(__file__).with_name("replies_format_1.jsonl"), tmp_path))
    stored = old.read_bytes()
    assert ask(server, 4, tmp_path) == pytest.approx([0.75] * 2 + [1] * 6, abs=1e-5) and not server.headers
    with serving() as other, pytest.raises(EnsueError, match="same_model"):
        ask(other, 4, tmp_path)
    assert ask(server, 7, tmp_path)[8:] == [1] * 6
    asked = sorted((each["messages"][0]["content"][6:11], is_second(each)) for each in server.requests)
    assert asked == [("Day 4", False)] * 2 + [("Day 5", False)] * 2 + [("Day 6", True)] * 2
    assert old.read_bytes() == stored
