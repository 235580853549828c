"""Taking the wire format off a model request, as strictly as the vendors do."""

import json
from dataclasses import dataclass
from typing import Any

from hypocast.models.formats.schemas import BOUNDS, BOUNDS_NOTE
from hypocast.settings.models import Api
from hypocast.simulator.messages import Request

_ROUTES: dict[str, Api] = {
    "/responses": "openai-responses",
    "/v1/messages": "anthropic",
    "/chat/completions": "openai-chat",
}
_CAPS = ("max_output_tokens", "max_completion_tokens", "max_tokens")


@dataclass(frozen=True, kw_only=True)
class ModelRequest:
    api: Api
    vendor: str
    """The first part of the path, which chooses among the habits of Chat Completions."""
    model_id: str
    prompt: str
    schema: dict[str, Any]
    cap: int | None
    streamed: bool


def api_of(request: Request) -> Api | None:
    return next((api for end, api in _ROUTES.items() if request.path.endswith(end)), None)


def read_request(api: Api, request: Request) -> ModelRequest:
    """Raises `ValueError` with what the vendor would object to."""
    try:
        body = json.loads(request.body)
        return ModelRequest(
            api=api,
            vendor=request.path.split("/")[1].lower(),
            model_id=str(body["model"]),
            prompt=_text(body["input" if api == "openai-responses" else "messages"]),
            schema=_schema(api, body),
            cap=next((int(body[name]) for name in _CAPS if body.get(name)), None),
            streamed=bool(body.get("stream")),
        )
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"a field is missing or of the wrong type: {error}") from None


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "\n\n".join(_text(piece.get("content", piece.get("text"))) for piece in content)


def _schema(api: Api, body: dict[str, Any]) -> dict[str, Any]:
    if api == "openai-responses":
        return dict(body.get("text", {}).get("format", {}).get("schema", {}))
    if api == "openai-chat":
        return dict(body.get("response_format", {}).get("json_schema", {}).get("schema", {}))
    if "max_tokens" not in body or body.keys() & {"temperature", "top_p", "top_k"}:
        raise ValueError("max_tokens is required, and sampling settings are not accepted")
    return _as_understood(body.get("output_config", {}).get("format", {}).get("schema", {}))


def _as_understood(schema: dict[str, Any]) -> dict[str, Any]:
    """Anthropic refuses bounds in a schema, but its models heed those in the descriptions."""
    if refused := schema.keys() & set(BOUNDS):
        raise ValueError(f"output_config.format.schema: {min(refused)} is not supported")
    understood = dict(schema)
    described, _, bounds = understood.pop("description", "").partition(BOUNDS_NOTE)
    understood |= json.loads(bounds or "{}")
    if described:
        understood["description"] = described.strip()
    if "items" in schema:
        understood["items"] = _as_understood(schema["items"])
    if "anyOf" in schema:
        understood["anyOf"] = [_as_understood(option) for option in schema["anyOf"]]
    if "properties" in schema:
        understood["properties"] = {k: _as_understood(v) for k, v in schema["properties"].items()}
    return understood
