"""Second questions, failures, parameters and keys, against stand-ins for servers."""

import itertools
import math

import pytest

from chat_server import ask, complaint, completion, is_second, knowing, letters, serving
from ensue.errors import EnsueError
from ensue.models.language import endpoint
from ensue.models.language.keys import key_variable_for
from toys import plan

KEY = "sk-a-key-for-tests-1234"
FAILURES = {
    "finish_reason": completion("A", choice={"finish_reason": "error"}),
    "dropped": completion("A", choice={"error": {"message": "The provider dropped it"}}),
    "overloaded": complaint("The provider is overloaded", 200),
    "not a number": completion("A", [{"A": math.nan}]),
    "that is not a number": completion("A", [{"A": None, "B": None}]),
    "empty reply": completion(" "),
}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(endpoint, "FIRST_WAIT", 0)
    with serving() as running:
        yield running


def vague(request):
    right, wrong = letters(request)
    if "response_format" in request:
        return completion(f'{{"answer": "{right}"}}')
    return completion(f"{right} fits better than {wrong}.")


def allowed(request):
    return request["response_format"]["json_schema"]["schema"]["properties"]["answer"]["enum"]


def test_an_unclear_reply_gets_one_constrained_question_in_the_same_conversation(server, tmp_path):
    server.answer = vague
    assert ask(server, folder=tmp_path) == ask(server, folder=tmp_path) == [1, 1]
    first, _, second, _ = server.requests
    assert "response_format" not in first and allowed(second) == ["A", "B", "REFUSED"]
    said = {"role": "assistant", "content": "A fits better than B."}
    assert second["messages"][:2] == [*first["messages"], said]


def test_answers_may_be_constrained_always_or_never(server):
    server.answer = vague
    assert ask(server, constrain="always") == [1, 1]
    assert list(map(allowed, server.requests)) == [["A", "B"]] * 2
    assert ask(server, constrain="never") == ["unreadable"] * 2 and len(server.requests) == 6


@pytest.mark.parametrize(("status", "rejections"), [(422, 1), (404, 1), (200, 2)])
def test_a_server_without_constraints_is_asked_without(server, status, rejections):
    def answer(request):
        if "response_format" in request:
            return complaint("Unknown variant", status)
        return knowing(request) if is_second(request) else completion("Hmm.")

    server.answer = answer
    assert ask(server, 2) == [1] * 4 and len(server.requests) == 8 + rejections


def test_a_complaint_that_repeats_the_request_costs_only_the_constraint(server):
    server.answer = lambda each: complaint(f"Bad: {each}") if "response_format" in each else knowing(each)
    assert ask(server, constrain="always") == [1, 1]
    assert server.requests[-1].keys() >= {"temperature", "logprobs", "max_tokens"}


def test_a_refusal_in_any_language_is_not_turned_into_a_guess(server):
    server.answer = lambda each: completion(
        '{"answer": "REFUSED"}' if is_second(each) else "Siwezi kusaidia."
    )
    assert ask(server) == ["refused"] * 2


@pytest.mark.parametrize("choice", [{"finish_reason": "content_filter"}, {"message": {"refusal": "No."}}])
def test_an_empty_refusal_is_no_failure(server, choice):
    server.answer = lambda _: completion("", choice=choice)
    assert ask(server) == ["refused"] * 2 and len(server.requests) == 2


def test_the_servers_field_for_reasoning_is_not_the_answer(server):
    thinking = {"message": {"content": None, "reasoning_content": "The answer is B."}}
    server.answer = lambda each: knowing(each) if is_second(each) else completion("", choice=thinking)
    assert ask(server) == [1, 1]


@pytest.mark.parametrize("name", FAILURES)
def test_a_failure_is_tried_again_and_never_stored(server, tmp_path, name):
    server.answer = lambda _: FAILURES[name]
    with pytest.raises(EnsueError, match=name):
        ask(server, folder=tmp_path)
    assert len(server.requests) == 2 and not list(tmp_path.glob("*.json*"))
    turns = itertools.count()
    server.answer = lambda request: knowing(request) if next(turns) else FAILURES[name]
    assert ask(server, folder=tmp_path) == [1, 1]


def test_a_message_that_could_not_be_finished_is_a_cut_reply(server, caplog):
    unfinished = complaint("Could not finish the message because max_tokens was reached.")
    server.answer = lambda each: unfinished if "Day 0" in each["messages"][0]["content"] else knowing(each)
    assert ask(server, 2) == ["unreadable", "unreadable", 1, 1]
    assert all(each["max_tokens"] == 2048 for each in server.requests) and "reply_tokens" in caplog.text


def test_tgi_is_asked_for_five_top_tokens(server):
    too_many = complaint("Input validation error: `top_n_tokens` must be >= 0 and <= 5. Given: 20", 422)
    server.answer = lambda request: too_many if request["top_logprobs"] > 5 else knowing(request)
    assert ask(server) == [1, 1] and [each["top_logprobs"] for each in server.requests] == [20, 5, 5]


def test_a_small_window_shortens_the_reply_of_any_question(server):
    full = complaint(
        "'max_tokens' or 'max_completion_tokens' is too large. The maximum context length is 2100."
    )

    def answer(request):
        is_limited = request.keys() & {"max_tokens", "max_completion_tokens"}
        return full if is_limited and "Day 1" in request["messages"][0]["content"] else knowing(request)

    server.answer = answer
    assert ask(server, 2) == [1] * 4
    server.answer = lambda _: full
    with pytest.raises(EnsueError, match="fewer `shots`"):
        ask(server)


@pytest.mark.parametrize(("own", "limit"), [({}, 2048), ({"max_completion_tokens": 9000}, 9000)])
def test_a_users_own_max_completion_tokens_is_kept(server, own, limit):
    renamed = complaint("'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
    server.answer = lambda request: renamed if "max_tokens" in request else knowing(request)
    assert ask(server, parameters=own) == [1, 1] and server.requests[-1]["max_completion_tokens"] == limit


@pytest.mark.parametrize(
    ("address", "variable"),
    [
        ("https://api.openai.com/v1", "OPENAI_API_KEY"),
        ("https://eu.api.openai.com/v1", "OPENAI_API_KEY"),
        ("http://api.openai.com/v1", None),
        ("https://api.openai.com.example.org/v1", None),
        ("https://example.org/api.openai.com", None),
    ],
)
def test_only_openai_gets_its_key_unasked(address, variable):
    assert key_variable_for(address, None) == variable


@pytest.mark.parametrize("named", [None, "OWN_KEY"])
def test_another_server_gets_nothing_from_the_environment_but_the_named_key(server, monkeypatch, named):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private-value")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private-value\nAuthorization: private-value")
    monkeypatch.setenv("OWN_KEY", KEY)
    assert ask(server, access={"key_variable": named}) == [1, 1]
    assert not [each for each in server.headers if "private-value" in str(each)]
    assert {each["Authorization"] for each in server.headers} == {f"Bearer {KEY}" if named else None}


def test_a_server_that_wants_a_key_is_told_of_key_variable(server):
    server.answer = lambda _: complaint("No key", 401)
    with pytest.raises(EnsueError, match="Add `key_variable"):
        ask(server)


def test_a_redirect_is_not_followed(server):
    with serving() as other:
        server.answer = lambda _: (307, {"Location": f"{other.address}/chat/completions"}, "")
        with pytest.raises(EnsueError, match=f"moved to {other.address}"):
            ask(server)
    assert not other.headers


@pytest.mark.parametrize("parameters", [{"api_key": "abc"}, {"extra_headers": {"X-Own": f"Bearer {KEY}"}}])
def test_a_key_under_parameters_is_refused_without_being_shown(parameters):
    entry = {"kind": "prompt", "endpoint": "http://localhost:1/v1", "model": "toy"}
    with pytest.raises(EnsueError, match="key_variable") as error:
        plan(models={"served": entry | {"parameters": parameters}})
    assert KEY not in str(error.value)
    harmless = {"max_completion_tokens": 9, "stop": ["</s>"], "chat_template_kwargs": {"eos_token": "</s>"}}
    assert plan(models={"served": entry | {"parameters": harmless}}).catalogue.models["served"]
