"""One way in to the three formats."""

from hypocast.models.call_keys import Order
from hypocast.models.formats import chat, messages, responses
from hypocast.models.formats.complaints import complaint_in, parse_body
from hypocast.models.formats.replies import Json, NoReply, Reply

PATHS = {
    "openai-responses": "/responses",
    "anthropic": "/messages",
    "openai-chat": "/chat/completions",
}
TOOL_USE = {
    "openai-responses": responses.tool_use,
    "anthropic": messages.tool_use,
    "openai-chat": chat.tool_use,
}
_READERS = {
    "openai-responses": responses.read,
    "anthropic": messages.read,
    "openai-chat": chat.read,
}


def request_body(order: Order, host: str | None) -> Json:
    match order.api:
        case "openai-responses":
            return responses.request(order)
        case "anthropic":
            return messages.request(order)
        case "openai-chat":
            return chat.request(order, host)


def read_reply(api: str, http_status: int, text: str) -> Reply:
    """Raises `NoReply` unless the model, or a safety filter in front of it, has spoken."""
    body = parse_body(text)
    complaint = complaint_in(http_status, body, text)
    blocked = complaint.message if complaint and complaint.is_filter else None
    if http_status != 200 and not blocked:
        raise NoReply
    return _READERS[api](body, blocked)
