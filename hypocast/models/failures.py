"""Why an exchange brought no reply, and so what to do next."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from hypocast.models.formats.complaints import Complaint, brief, complaint_in, parse_body

_NO_CREDIT = re.compile(
    r"insufficient_quota|spend_limit|spend(ing)? limit|usage limits|credit balance|billing_"
    r"|available credits|any credits|insufficient credits|credits are depleted|key limit exceeded"
)
_BAD_KEY = re.compile(r"api[ _-]?key|authentication_error|permission_error")
_NO_MODEL = re.compile(
    r"model_not_found|not a valid model|model not found|model \S+ does not exist|unknown model"
)


class Cause(Enum):
    PASSING = auto()
    TOO_FAST = auto()
    TIMEOUT = auto()
    BAD_KEY = auto()
    NO_CREDIT = auto()
    NO_MODEL = auto()
    BAD_REQUEST = auto()


@dataclass(frozen=True)
class Failure:
    cause: Cause
    problem: str
    wait_s: float = 0
    """The pause that the service asked for."""


def failure_of(http_status: int, headers: Mapping[str, str], text: str) -> Failure:
    body = parse_body(text)
    complaint = complaint_in(http_status, body, text)
    if complaint is None:
        return Failure(Cause.PASSING, f"not a model's reply: {brief(text)[:80] or 'empty'}")
    # A web page comes from something in between, and says nothing about the key or the request.
    is_page = not body and "<html" in complaint.clues and complaint.status not in (401, 404, 429)
    return Failure(
        Cause.PASSING if is_page else _cause(complaint),
        f"HTTP {complaint.status}: {complaint.message or 'no reason given'}",
        _asked_wait_s(headers, complaint.clues),
    )


def _cause(complaint: Complaint) -> Cause:
    status, clues = complaint.status, complaint.clues
    if status >= 500 or status in (408, 409, 425, 499):
        return Cause.PASSING
    if status == 402 or _NO_CREDIT.search(clues):
        return Cause.NO_CREDIT
    if status == 429 or (status == 200 and "rate_limit" in clues):
        return Cause.TOO_FAST
    if status == 404 or 300 <= status < 400 or _NO_MODEL.search(clues):
        return Cause.NO_MODEL
    if status in (401, 403) or _BAD_KEY.search(clues):
        return Cause.BAD_KEY
    return Cause.BAD_REQUEST if status >= 400 else Cause.PASSING


def _asked_wait_s(headers: Mapping[str, str], clues: str) -> float:
    number = r"\d+(?:\.\d+)?"
    if re.fullmatch(number, milliseconds := headers.get("retry-after-ms", "")):
        return float(milliseconds) / 1000
    if re.fullmatch(number, after := headers.get("retry-after", "")):
        return float(after)
    with suppress(TypeError, ValueError):
        return max(0, (parsedate_to_datetime(after) - datetime.now(UTC)).total_seconds())
    in_body = re.search(f'"retrydelay": "({number})s"', clues)
    return float(in_body[1]) if in_body else 0
