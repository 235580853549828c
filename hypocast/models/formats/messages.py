"""Anthropic's Messages API."""

import json

from hypocast.models.call_keys import Order
from hypocast.models.formats.replies import (
    Json,
    NoReply,
    Reply,
    count,
    counts_any,
    objects,
    part,
    words,
)
from hypocast.models.formats.schemas import with_bounds_in_words
from hypocast.models.questions import ReplyStatus

# Above this cap the vendor asks for streaming, since a silent connection may be dropped.
_LONGEST_UNSTREAMED = 21_333
_CUT_OFF = ("max_tokens", "model_context_window_exceeded", "schema_enforcement_failed")
_CACHED = ("cache_creation_input_tokens", "cache_read_input_tokens")


def request(order: Order) -> Json:
    output: Json = {"format": {"type": "json_schema", "schema": with_bounds_in_words(order.schema)}}
    body = {
        "model": order.model_id,
        "messages": [{"role": "user", "content": order.prompt}],
        "max_tokens": order.max_tokens,
        "output_config": output,
    }
    if order.effort:
        output["effort"] = "low" if order.effort in ("none", "minimal") else order.effort
    if order.effort not in (None, "none"):
        body["thinking"] = {"type": "adaptive"}
    if order.max_tokens > _LONGEST_UNSTREAMED:
        body["stream"] = True
    return body


def tool_use(body: Json) -> str | None:
    for block in objects(body.get("content")):
        if block.get("type") not in ("text", "thinking", "redacted_thinking"):
            return f"the reply holds a `{block.get('type')}` block"
        if block.get("citations"):
            return "the reply cites sources"
    if body.get("stop_reason") in ("tool_use", "pause_turn"):
        return "the model stopped for a tool"
    return (
        "the reply counts tool use" if counts_any(part(body, "usage", "server_tool_use")) else None
    )


def read(body: Json, blocked: str | None) -> Reply:
    status, detail = _ending(body, blocked)
    blocks = [block for block in objects(body.get("content")) if block.get("type") == "text"]
    uncached = count(part(body, "usage", "input_tokens"))
    cached = sum(count(part(body, "usage", name)) or 0 for name in _CACHED)
    return Reply(
        status=status,
        detail=detail,
        text="".join(words(block.get("text")) for block in blocks),
        input_tokens=None if uncached is None else uncached + cached,
        output_tokens=count(part(body, "usage", "output_tokens")),
        model_id=words(body.get("model")) or None,
    )


def _ending(body: Json, blocked: str | None) -> tuple[ReplyStatus, str]:
    reason = words(body.get("stop_reason"))
    if used := tool_use(body):
        return "tool_use", used
    if blocked or reason == "refusal":
        return "refusal", blocked or words(part(body, "stop_details", "category")) or reason
    if reason in _CUT_OFF:
        return "truncated", reason
    if not reason or body.get("error") or not isinstance(body.get("content"), list):
        raise NoReply
    return "answer", ""


def join_stream(stream: str) -> str:
    """The message as it would have come unstreamed, or the error that ended the stream.

    A stream that breaks off is returned as it is, and then reads as no reply.
    """
    message: Json = {}
    blocks: dict[int, Json] = {}
    try:
        # Not `splitlines`, which also splits at characters that JSON leaves unescaped.
        for line in stream.split("\n"):
            event = json.loads(line[5:]) if line.startswith("data:") else {}
            match event.get("type"):
                case "error":
                    return json.dumps(event)
                case "message_start":
                    message = event["message"]
                case "content_block_start":
                    blocks[event["index"]] = event["content_block"]
                case "content_block_delta":
                    _extend(blocks.setdefault(event["index"], {"type": "text"}), event["delta"])
                case "message_delta":
                    usage = {k: v for k, v in (event.get("usage") or {}).items() if v is not None}
                    message |= event["delta"] | {"usage": (message.get("usage") or {}) | usage}
                case "message_stop":
                    return json.dumps(message | {"content": list(blocks.values())})
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    return stream


def _extend(block: Json, delta: Json) -> None:
    for name, more in delta.items():
        if name == "citation":
            block["citations"] = [*(block.get("citations") or ()), more]
        elif name != "type":
            block[name] = words(block.get(name)) + more if isinstance(more, str) else more
