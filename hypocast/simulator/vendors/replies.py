"""Putting what a simulated model said in its vendor's wire format."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hypocast.simulator.messages import Response, Said
from hypocast.simulator.vendors.errors import json_response
from hypocast.simulator.vendors.requests import ModelRequest

Json = dict[str, Any]

_CHARACTERS_PER_TOKEN = 4
_CHARACTERS_PER_EVENT = 400
_CREATED = 1_790_000_000
_REFUSAL = "This request was declined."


@dataclass(frozen=True)
class _Usage:
    prompt: int
    written: int
    reasoning: int

    @property
    def output(self) -> int:
        return self.written + self.reasoning


def model_response(request: ModelRequest, said: Said, *, model_id: str, reply_id: str) -> Response:
    said = _within_cap(said, request.cap)
    usage = _Usage(_tokens(request.prompt), _tokens(said.text), said.reasoning_tokens)
    if request.api == "openai-responses":
        return json_response({"id": f"resp_{reply_id}", "model": model_id} | _response(said, usage))
    if request.api == "anthropic":
        message = {"id": f"msg_{reply_id}", "model": model_id} | _message(said, usage)
        return _streamed(message) if request.streamed else json_response(message)
    if request.vendor == "xai" and said.kind == "refusal":
        reason = "Content violates usage guidelines. Failed check: SAFETY_CHECK_TYPE_BIO"
        return json_response({"code": "permission-denied", "error": reason}, 403)
    head = {"id": f"chatcmpl-{reply_id}", "model": model_id}
    return json_response(head | _completion(said, usage, request.vendor))


def _tokens(text: str) -> int:
    return -(-len(text) // _CHARACTERS_PER_TOKEN)


def _within_cap(said: Said, cap: int | None) -> Said:
    """A model thinks less to fit its cap, and is cut off if its text alone is too long."""
    if cap is None or _tokens(said.text) + said.reasoning_tokens <= cap:
        return said
    if _tokens(said.text) <= cap:
        return Said(said.kind, said.text, cap - _tokens(said.text))
    return Said("truncated", said.text[: cap * _CHARACTERS_PER_TOKEN])


def _response(said: Said, usage: _Usage) -> Json:
    piece: Json = {"type": "output_text", "text": said.text, "annotations": []}
    if said.kind == "refusal":
        piece = {"type": "refusal", "refusal": said.text or _REFUSAL}
    cut = said.kind == "truncated"
    status = "incomplete" if cut else "completed"
    output: list[Json] = [{"type": "reasoning", "id": "rs_1", "summary": []}]
    if said.kind == "tool_use":
        action = {"type": "search", "query": "recent findings"}
        output.append({"type": "web_search_call", "id": "ws_1", "status": status, "action": action})
    output.append(
        {
            "type": "message",
            "id": "msg_1",
            "role": "assistant",
            "status": status,
            "content": [piece],
        }
    )
    return {
        "object": "response",
        "created_at": _CREATED,
        "status": status,
        "error": None,
        "incomplete_details": {"reason": "max_output_tokens"} if cut else None,
        "output": output,
        "tools": [],
        "tool_choice": "auto",
        "parallel_tool_calls": True,
        "usage": {
            "input_tokens": usage.prompt,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens": usage.output,
            "output_tokens_details": {"reasoning_tokens": usage.reasoning},
            "total_tokens": usage.prompt + usage.output,
        },
    }


def _message(said: Said, usage: _Usage) -> Json:
    refused, searched = said.kind == "refusal", said.kind == "tool_use"
    content: list[Json] = [{"type": "thinking", "thinking": "", "signature": "simulated"}]
    if searched:
        content.append({"type": "server_tool_use", "id": "t_1", "name": "web_search", "input": {}})
    content.append({"type": "text", "text": said.text})
    counters = {"web_search_requests": 1, "web_fetch_requests": 0}
    return {
        "type": "message",
        "role": "assistant",
        "content": [] if refused else content,
        "stop_reason": {"refusal": "refusal", "truncated": "max_tokens"}.get(said.kind, "end_turn"),
        "stop_details": {"type": "refusal", "category": "bio"} if refused else None,
        "stop_sequence": None,
        "usage": {
            "input_tokens": usage.prompt,
            "output_tokens": usage.output,
            "output_tokens_details": {"thinking_tokens": usage.reasoning},
            "server_tool_use": counters if searched else None,
        },
    }


def _streamed(message: Json) -> Response:
    events = (
        f"event: {kind}\ndata: {json.dumps({'type': kind} | event)}\n\n"
        for kind, event in _events(message)
    )
    return Response(200, "".join(events).encode(), {"content-type": "text/event-stream"})


def _events(message: Json) -> Iterator[tuple[str, Json]]:
    ending = {name: message[name] for name in ("stop_reason", "stop_details", "stop_sequence")}
    so_far = {"input_tokens": message["usage"]["input_tokens"], "output_tokens": 1}
    start = message | dict.fromkeys(ending) | {"content": [], "usage": so_far}
    yield "message_start", {"message": start}
    yield "ping", {}
    for index, block in enumerate(message["content"]):
        text = block.get("text", "")
        opened = block | {"text": ""} if text else block
        yield "content_block_start", {"index": index, "content_block": opened}
        for at in range(0, len(text), _CHARACTERS_PER_EVENT):
            delta = {"type": "text_delta", "text": text[at : at + _CHARACTERS_PER_EVENT]}
            yield "content_block_delta", {"index": index, "delta": delta}
        yield "content_block_stop", {"index": index}
    yield "message_delta", {"delta": ending, "usage": message["usage"] | {"input_tokens": None}}
    yield "message_stop", {}


def _completion(said: Said, usage: _Usage, vendor: str) -> Json:
    gemini = vendor in ("google", "gemini")
    message: Json = {"role": "assistant", "content": said.text}
    choice: Json = {"index": 0, "message": message, "finish_reason": "stop"}
    if said.kind == "truncated":
        choice["finish_reason"] = "length"
    elif said.kind == "tool_use":
        function = {"name": "web_search", "arguments": "{}"}
        message["tool_calls"] = [{"id": "call_1", "type": "function", "function": function}]
        choice["finish_reason"] = "tool_calls"
    elif said.kind == "refusal" and gemini:
        choice = {"index": 0, "finish_reason": "content_filter: PROHIBITED_CONTENT"}
    elif said.kind == "refusal":
        message |= {"content": None, "refusal": said.text or _REFUSAL}
    counted: Json = {
        "prompt_tokens": usage.prompt,
        "completion_tokens": usage.written if gemini or vendor == "xai" else usage.output,
        "total_tokens": usage.prompt + usage.output,
    }
    if not gemini:
        counted["completion_tokens_details"] = {"reasoning_tokens": usage.reasoning}
    return {"object": "chat.completion", "created": _CREATED, "choices": [choice], "usage": counted}
