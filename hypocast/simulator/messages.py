"""What passes between the simulator's parts: HTTP on the outside, prompts on the inside."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

EMBEDDED_URL = "http://simulator.invalid"
"""The address of the simulator inside the process. It names no machine."""
CALL_KEY_HEADER = "x-hypocast-call"
"""Lets a second attempt at the same request get another reply."""
DATE_HEADER = "x-hypocast-date"
"""The study's simulated date, which decides what has been published so far."""
SIMULATED_HEADER = "x-hypocast-simulated"
"""On every reply, with the seed, so that a rehearsal is never taken for the real thing."""


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    """Percent-decoded once, beginning with the service: `/pubmed/esearch.fcgi`."""
    query: Mapping[str, str] = field(default_factory=dict)
    headers: Mapping[str, str] = field(default_factory=dict)
    """Names in lower case."""
    body: bytes = b""


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Asked:
    """A model request with its wire format taken off."""

    seed: int
    model_id: str
    prompt: str
    schema: Mapping[str, Any]
    call_key: str


@dataclass(frozen=True)
class Said:
    """A simulated model's reply, before it is put in a wire format."""

    kind: Literal["text", "refusal", "truncated", "tool_use"]
    text: str = ""
    reasoning_tokens: int = 0
