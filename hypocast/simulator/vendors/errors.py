"""Errors in each vendor's shape."""

import json
from typing import Any, Literal

from hypocast.settings.models import Api
from hypocast.simulator.messages import Response

Trouble = Literal["bad_request", "bad_key", "spent_credit", "unknown", "too_fast", "overloaded"]

# Status, type, code and message.
_OPENAI: dict[Trouble, tuple[int, str, str | None, str]] = {
    "bad_request": (400, "invalid_request_error", None, "Invalid request"),
    "bad_key": (401, "invalid_request_error", "invalid_api_key", "Incorrect API key provided"),
    "spent_credit": (429, "insufficient_quota", "insufficient_quota", "The quota is used up"),
    "unknown": (404, "invalid_request_error", "model_not_found", "No such model"),
    "too_fast": (429, "rate_limit_error", "slow_down", "Too many requests"),
    "overloaded": (503, "server_error", "server_is_overloaded", "The server is overloaded"),
}
_ANTHROPIC: dict[Trouble, tuple[int, str]] = {
    "bad_request": (400, "invalid_request_error"),
    "bad_key": (401, "authentication_error"),
    "spent_credit": (402, "billing_error"),
    "unknown": (404, "not_found_error"),
    "too_fast": (429, "rate_limit_error"),
    "overloaded": (529, "overloaded_error"),
}


def json_response(body: Any, status: int = 200) -> Response:
    return Response(status, json.dumps(body).encode(), {"content-type": "application/json"})


def error_response(api: Api | None, trouble: Trouble, about: str = "") -> Response:
    status, kind, code, message = _OPENAI[trouble]
    message = f"{message}: {about}" if about else message
    if api == "anthropic":
        status, kind = _ANTHROPIC[trouble]
        return json_response({"type": "error", "error": {"type": kind, "message": message}}, status)
    return json_response({"error": {"message": message, "type": kind, "code": code}}, status)
