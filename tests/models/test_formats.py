import json
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hypocast.models.call_keys import order_of
from hypocast.models.evidence import tool_evidence
from hypocast.models.failures import Cause, failure_of
from hypocast.models.formats.apis import PATHS, read_reply, request_body
from hypocast.models.formats.messages import join_stream
from hypocast.models.formats.replies import NoReply
from tests.ledger.examples import store
from tests.models.examples import YES, completion, entry, question, study

RESPONSES, MESSAGES, CHAT = PATHS


def said(text=YES, **more):
    return {"type": "message", "content": [{"type": "output_text", "text": text} | more]}


def response(**changes):
    return {"status": "completed", "tools": [], "output": [said()]} | changes


def incomplete(reason):
    return response(status="incomplete", incomplete_details={"reason": reason}, output=[])


def message(**changes):
    return {"stop_reason": "end_turn", "content": [{"type": "text", "text": YES}]} | changes


def choice(finish_reason="stop", **fields):
    return {"choices": [{"finish_reason": finish_reason, "message": {"content": YES} | fields}]}


def error(**fields):
    return {"error": fields}


REFUSALS = [
    (RESPONSES, 200, response(output=[said(type="refusal", refusal="No.")])),
    (RESPONSES, 200, incomplete("content_filter")),
    (RESPONSES, 200, response(status="failed", **error(code="bio_policy", message="Blocked"))),
    (RESPONSES, 400, error(code="bio_policy", message="Blocked")),
    (RESPONSES, 400, error(code="invalid_prompt", message="Limited for safety reasons")),
    (MESSAGES, 200, message(stop_reason="refusal", stop_details={"category": "bio"}, content=[])),
    (CHAT, 403, {"code": "denied", "error": "Failed check: SAFETY_CHECK_TYPE_BIO"}),
    (CHAT, 200, choice(content=None, refusal="No.")),
    (CHAT, 200, {"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}),
    (CHAT, 200, error(code=403, message="Moderated", metadata={"flagged_input": "virus"})),
]
TRUNCATIONS = [
    (RESPONSES, 200, incomplete("max_output_tokens")),
    (RESPONSES, 200, incomplete("reasoning_deadline_exceeded")),
    (MESSAGES, 200, message(stop_reason="max_tokens")),
    (MESSAGES, 200, message(stop_reason="model_context_window_exceeded")),
    (MESSAGES, 200, message(stop_reason="schema_enforcement_failed")),
    (CHAT, 200, choice("length")),
]
TOOL_USES = [
    (RESPONSES, 200, response(tools=[{"type": "web_search"}])),
    (RESPONSES, 200, response(output=[{"type": "something_new"}, said()])),
    (RESPONSES, 200, response(output=[said(annotations=[{"type": "url_citation"}])])),
    (RESPONSES, 200, response(tool_usage={"web_search": {"num_requests": 1}})),
    (MESSAGES, 200, message(content=[{"type": "server_tool_use"}], stop_reason="max_tokens")),
    (MESSAGES, 200, message(usage={"server_tool_use": {"web_search_requests": 2}})),
    (CHAT, 200, choice(tool_calls=[{"id": "1"}])),
    (CHAT, 200, choice(annotations=[{"type": "url_citation"}])),
    (CHAT, 200, completion(citations=["a page"])),
    (CHAT, 200, completion(usage={"num_sources_used": 3})),
    (CHAT, 200, completion(usage={"server_tool_use": {"web_search_requests": 1}})),
    (CHAT, 200, completion(openrouter_metadata={"pipeline": [{"name": "web-search"}]})),
]
ANSWERS = [
    (RESPONSES, 200, response(output=[{"type": "reasoning"}, said("Let me see."), said()])),
    (RESPONSES, 200, response(tool_usage={"web_search": {"num_requests": 0}})),
    (MESSAGES, 200, message(usage={"server_tool_use": {"web_search_requests": 0}})),
    (CHAT, 200, choice(reasoning_content="no", tool_calls=[], annotations=[], refusal=None)),
    (CHAT, 200, choice(content=[{"type": "thinking"}, {"type": "text", "text": YES}])),
    (CHAT, 200, completion(usage={"num_sources_used": 0})),
]
CLASSES = {"refusal": REFUSALS, "truncated": TRUNCATIONS, "tool_use": TOOL_USES, "answer": ANSWERS}


@pytest.mark.parametrize(
    ("status", "api", "http_status", "body"),
    [(status, *case) for status, cases in CLASSES.items() for case in cases],
)
def test_replies_are_classed(ledger, status, api, http_status, body):
    reply = read_reply(api, http_status, json.dumps(body))
    assert reply.status == status
    assert reply.text == YES if status == "answer" else reply.detail
    call = store(ledger, "k", api=api, response=json.dumps(body))
    assert (tool_evidence(call) is not None) == (status == "tool_use")


@pytest.mark.parametrize(
    ("http_status", "body", "cause"),
    [
        (200, "", Cause.PASSING),
        (200, "<html>Sign in</html>", Cause.PASSING),
        (403, "<html>Checking your browser</html>", Cause.PASSING),
        (200, {}, Cause.PASSING),
        (200, {"choices": []}, Cause.PASSING),
        (200, choice("error"), Cause.PASSING),
        (200, response(status="failed", **error(code="server_error")), Cause.PASSING),
        (200, response(status="in_progress"), Cause.PASSING),
        (200, error(code=502, message="Provider down"), Cause.PASSING),
        (529, error(type="overloaded_error"), Cause.PASSING),
        (500, error(code="content_filter_error"), Cause.PASSING),
        (429, error(code="slow_down"), Cause.TOO_FAST),
        (200, error(code=429), Cause.TOO_FAST),
        (429, [error(status="RESOURCE_EXHAUSTED", message="See billing details")], Cause.TOO_FAST),
        (429, error(type="insufficient_quota"), Cause.NO_CREDIT),
        (429, error(details={"error_code": "enforced_spend_limit_reached"}), Cause.NO_CREDIT),
        (400, error(message="You have reached your API usage limits"), Cause.NO_CREDIT),
        (403, {"error": "Your team has used all available credits"}, Cause.NO_CREDIT),
        (402, error(message="Pay"), Cause.NO_CREDIT),
        (401, error(message="Who?"), Cause.BAD_KEY),
        (403, {"error": "Not permitted"}, Cause.BAD_KEY),
        (400, [error(message="API key not valid")], Cause.BAD_KEY),
        (404, error(code="model_not_found"), Cause.NO_MODEL),
        (400, error(message="Unsupported value for reasoning.effort"), Cause.BAD_REQUEST),
    ],
)
def test_failures_are_never_replies(http_status, body, cause):
    text = body if isinstance(body, str) else json.dumps(body)
    for api in PATHS:
        with pytest.raises(NoReply):
            read_reply(api, http_status, text)
    assert failure_of(http_status, {}, text).cause is cause


def test_the_pause_is_found_wherever_it_is_stated():
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=300))
    assert failure_of(429, {"retry-after": "7"}, "").wait_s == 7
    assert failure_of(429, {"retry-after-ms": "250", "retry-after": "1"}, "").wait_s == 0.25
    assert 200 < failure_of(503, {"retry-after": soon}, "").wait_s <= 300
    assert failure_of(429, {}, json.dumps([error(details=[{"retryDelay": "31s"}])])).wait_s == 31
    assert failure_of(429, {"retry-after": "soon"}, "").wait_s == 0


@pytest.mark.parametrize(
    ("api", "usage", "counted"),
    [
        (RESPONSES, {"input_tokens": 10, "output_tokens": 50}, (10, 50)),
        (MESSAGES, {"input_tokens": 4, "cache_read_input_tokens": 6, "output_tokens": 9}, (10, 9)),
        (CHAT, {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 60}, (10, 50)),
        (CHAT, {"prompt_tokens": 10, "completion_tokens": 50, "total_tokens": 60}, (10, 50)),
        (CHAT, {"prompt_tokens": 10, "completion_tokens": 5}, (10, 5)),
        (CHAT, None, (None, None)),
    ],
)
def test_tokens_are_counted_each_vendors_way(api, usage, counted):
    body = {RESPONSES: response, MESSAGES: message, CHAT: completion}[api](usage=usage)
    reply = read_reply(api, 200, json.dumps(body))
    assert (reply.input_tokens, reply.output_tokens) == counted


def test_a_stream_is_a_reply_only_if_it_ends():
    events = [
        {"type": "message_start", "message": {"usage": {"input_tokens": 3, "output_tokens": 1}}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": {"text": "a\u2028"}},
        {"type": "content_block_delta", "index": 0, "delta": {"text": "b"}},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "end_turn"},
            "usage": {"output_tokens": 9},
        },
    ]

    def read(*ending):
        lines = (
            f"data: {json.dumps(each, ensure_ascii=False)}\r\n\r\n" for each in [*events, *ending]
        )
        return read_reply(MESSAGES, 200, join_stream("".join(lines)))

    whole = read({"type": "message_stop"})
    assert (whole.text, whole.input_tokens, whole.output_tokens) == ("a\u2028b", 3, 9)
    for ending in [], [{"type": "error", "error": {"type": "overloaded_error"}}]:
        with pytest.raises(NoReply):
            read(*ending)


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("xai", {"max_completion_tokens": 32_000, "reasoning_effort": "medium"}),
        (None, {"max_tokens": 32_000, "reasoning_effort": "medium"}),
        (
            "openrouter",
            {
                "max_tokens": 32_000,
                "reasoning": {"effort": "medium"},
                "plugins": [{"id": "web", "enabled": False}],
                "provider": {"require_parameters": True},
            },
        ),
    ],
)
def test_chat_requests_follow_the_host(host, expected):
    body = request_body(order_of(study(), question()), host)
    assert {
        name: body[name] for name in body.keys() - {"model", "messages", "response_format"}
    } == (expected)


@pytest.mark.parametrize("api", PATHS)
def test_an_omitted_effort_is_not_sent(api):
    body = json.dumps(
        request_body(order_of(study(entry(api=api, effort="omit")), question()), None)
    )
    assert "effort" not in body
    assert "thinking" not in body


@pytest.mark.parametrize(
    "sent",
    [
        {"tools": [{"type": "web_search"}]},
        {"web_search_options": {}},
        {"plugins": [{"id": "web"}]},
        {"model": "some/model:online"},
        {"conversation": "c1"},
        "not a request",
    ],
)
def test_an_offered_tool_is_evidence(ledger, sent):
    assert tool_evidence(store(ledger, "k", request=json.dumps(sent)))


_NAMES = (
    "error code message choices finish_reason content type text output status usage stop_reason "
    "total_tokens prompt_tokens input_tokens model refusal completed incomplete"
)
_WORDS = st.sampled_from(_NAMES.split())
_ANY_JSON = st.recursive(
    st.none() | st.integers() | _WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_WORDS, inner, max_size=6),
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.sampled_from(list(PATHS)), st.dictionaries(_WORDS, _ANY_JSON, max_size=3))
def test_any_damage_gives_a_reply_or_a_failure(api, damage):
    text = json.dumps(response() | message() | completion() | damage)
    try:
        assert read_reply(api, 200, text).status in CLASSES
    except NoReply:
        assert failure_of(200, {}, text).problem
