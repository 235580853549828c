"""OpenAI's Responses API."""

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


def request(order: Order) -> Json:
    return {
        "model": order.model_id,
        "input": [{"role": "user", "content": order.prompt}],
        "max_output_tokens": order.max_tokens,
        "text": {"format": {"type": "json_schema", **named_schema(order.schema)}},
        "store": False,
        **({"reasoning": {"effort": order.effort}} if order.effort else {}),
    }


def tool_use(body: Json) -> str | None:
    if body.get("tools"):
        return "the reply lists tools as available"
    for item in objects(body.get("output")):
        if item.get("type") not in ("reasoning", "message"):
            return f"the reply holds a `{item.get('type')}` item"
        if any(piece.get("annotations") for piece in objects(item.get("content"))):
            return "the reply cites sources"
    return "the reply counts tool use" if counts_any(body.get("tool_usage")) else None


def read(body: Json, blocked: str | None) -> Reply:
    messages = [item for item in objects(body.get("output")) if item.get("type") == "message"]
    # Earlier messages are the model's commentary on its way to the answer.
    pieces = objects(messages[-1].get("content")) if messages else []
    status, detail = _ending(body, pieces, blocked)
    return Reply(
        status=status,
        detail=detail,
        text="".join(words(piece.get("text")) for piece in pieces),
        input_tokens=count(part(body, "usage", "input_tokens")),
        output_tokens=count(part(body, "usage", "output_tokens")),
        model_id=words(body.get("model")) or None,
    )


def _ending(body: Json, pieces: list[Json], blocked: str | None) -> tuple[ReplyStatus, str]:
    if used := tool_use(body):
        return "tool_use", used
    if blocked:
        return "refusal", blocked
    for piece in pieces:
        if piece.get("type") == "refusal":
            return "refusal", words(piece.get("refusal")) or "refusal"
    if body.get("error"):
        raise NoReply
    if body.get("status") == "incomplete":
        reason = words(part(body, "incomplete_details", "reason")) or "incomplete"
        return "refusal" if reason == "content_filter" else "truncated", reason
    if body.get("status") != "completed" or not isinstance(body.get("output"), list):
        raise NoReply
    return "answer", ""
