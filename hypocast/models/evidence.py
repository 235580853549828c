"""Whether a stored call had tools on offer or used one."""

from hypocast.ledger.calls import Call
from hypocast.models.formats.apis import TOOL_USE
from hypocast.models.formats.complaints import parse_body
from hypocast.models.formats.replies import Json, objects, words

# Stored prompts and conversations can bring tools with them.
_OFFERS = (
    "tools",
    "functions",
    "mcp_servers",
    "container",
    "prompt",
    "conversation",
    "previous_response_id",
    "search_parameters",
    "web_search_options",
)


def tool_evidence(call: Call) -> str | None:
    """Read afresh from the stored request and reply, whatever status the call was given."""
    request = parse_body(call.request)
    if not request:
        return "the stored request cannot be read"
    return tool_offer(request) or TOOL_USE[call.api](parse_body(call.response))


def tool_offer(request: Json) -> str | None:
    for name in _OFFERS:
        if request.get(name) not in (None, []):
            return f"the request holds `{name}`"
    for plugin in objects(request.get("plugins")):
        if plugin.get("enabled") is not False:
            return f"the request turns on the plugin `{plugin.get('id')}`"
    if ":online" in words(request.get("model")):
        return "the model id holds `:online`, which turns on web search"
    return None
