"""A reply with its wire format taken off, and careful ways into JSON that others wrote."""

from dataclasses import dataclass
from typing import Any

from hypocast.models.questions import ReplyStatus

Json = dict[str, Any]


class NoReply(Exception):
    """What came back is an error, or is not what the model said. It is never stored."""


@dataclass(frozen=True, kw_only=True)
class Reply:
    status: ReplyStatus
    """`answer` here means only that the model finished; the text is still to be read."""
    detail: str = ""
    text: str = ""
    """Without reasoning."""
    input_tokens: int | None = None
    output_tokens: int | None = None
    model_id: str | None = None


def part(value: Any, *path: str) -> Any:
    """None wherever the path does not lead."""
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def words(value: Any) -> str:
    return value if isinstance(value, str) else ""


def count(value: Any) -> int | None:
    return value if type(value) is int and 0 <= value < 2**40 else None


def counts_any(counters: Any) -> bool:
    """Whether any number, at any depth, is above zero."""
    if isinstance(counters, dict):
        return any(map(counts_any, counters.values()))
    return isinstance(counters, int | float) and counters > 0
