"""Chat Completions, as xAI, Gemini, OpenRouter and local servers speak it."""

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
from hypocast.models.formats.schemas import named_schema
from hypocast.models.questions import ReplyStatus

_FILTERED = ("content_filter", "safety", "prohibited_content", "blocklist", "recitation", "refusal")
_TOOL_COUNTERS = (
    "num_sources_used",
    "num_server_side_tools_used",
    "web_search_requests",
    "server_tool_use",
)


def request(order: Order, host: str | None) -> Json:
    # Ollama ignores the newer name of the cap, and OpenAI refuses the older.
    cap = "max_completion_tokens" if host in ("openai", "xai") else "max_tokens"
    body: Json = {
        "model": order.model_id,
        "messages": [{"role": "user", "content": order.prompt}],
        cap: order.max_tokens,
        "response_format": {"type": "json_schema", "json_schema": named_schema(order.schema)},
    }
    if host == "openrouter":
        body["plugins"] = [{"id": "web", "enabled": False}]
        body["provider"] = {"require_parameters": True}
        if order.effort:
            body["reasoning"] = {"effort": order.effort}
    elif order.effort:
        body["reasoning_effort"] = order.effort
    return body


def tool_use(body: Json) -> str | None:
    for choice in objects(body.get("choices")):
        called = part(choice, "message", "tool_calls") or part(choice, "message", "function_call")
        if called or choice.get("finish_reason") in ("tool_calls", "function_call"):
            return "the reply calls a tool"
        if part(choice, "message", "annotations"):
            return "the reply cites sources"
    if body.get("citations") or body.get("search_results"):
        return "the reply cites sources"
    for counter in _TOOL_COUNTERS:
        if counts_any(part(body, "usage", counter)):
            return f"the reply counts `{counter}`"
    for stage in objects(part(body, "openrouter_metadata", "pipeline")):
        if stage.get("type") == "server_tools" or "web" in words(stage.get("name")):
            return f"the router ran `{stage.get('name')}`"
    return None


def read(body: Json, blocked: str | None) -> Reply:
    choice = next(iter(objects(body.get("choices"))), {})
    status, detail = _ending(body, choice, blocked)
    content = part(choice, "message", "content")
    pieces = [piece.get("text") for piece in objects(content) if piece.get("type") == "text"]
    return Reply(
        status=status,
        detail=detail,
        text=words(content) or "".join(map(words, pieces)),
        input_tokens=count(part(body, "usage", "prompt_tokens")),
        output_tokens=_output_tokens(body),
        model_id=words(body.get("model")) or None,
    )


def _ending(body: Json, choice: Json, blocked: str | None) -> tuple[ReplyStatus, str]:
    reason = words(choice.get("finish_reason"))
    if used := tool_use(body):
        return "tool_use", used
    if refusal := blocked or words(part(choice, "message", "refusal")):
        return "refusal", refusal
    if reason.lower().startswith(_FILTERED):
        return "refusal", reason
    if reason in ("error", "abort") or body.get("error") or choice.get("error"):
        raise NoReply
    if reason == "length":
        return "truncated", reason
    if not isinstance(choice.get("message"), dict):
        raise NoReply
    return "answer", ""


def _output_tokens(body: Json) -> int | None:
    """xAI and Gemini leave reasoning out of `completion_tokens`; every total includes it."""
    prompt, written, total = (
        count(part(body, "usage", f"{name}_tokens")) for name in ("prompt", "completion", "total")
    )
    if prompt is None or total is None or total < prompt:
        return written
    return max(total - prompt, written or 0)
