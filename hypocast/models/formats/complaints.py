"""What a service's error says, in whichever of the vendors' shapes it comes."""

import json
import re
from dataclasses import dataclass
from typing import Any

from hypocast.models.formats.replies import Json, count, objects, part, words

_FILTER = re.compile(
    r"bio_policy|invalid_prompt|content_filter|content_policy|safety_check_type|prohibited_content"
    r"|content violates usage guidelines|content filtering policy|input was flagged"
    r'|"flagged_input"|"error_type": "refusal"'
)


@dataclass(frozen=True)
class Complaint:
    status: int
    """The HTTP status, or the one named inside a reply that came with 200."""
    message: str
    clues: str
    """The whole error in lower case, codes included."""

    @property
    def is_filter(self) -> bool:
        """A safety filter's verdict on the prompt, as opposed to a filter that is out of order."""
        return self.status in (200, 400, 403, 422) and bool(_FILTER.search(self.clues))


def parse_body(text: str) -> Json:
    """Empty unless it is a JSON object, or Gemini's list of one."""
    try:
        body = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return body if isinstance(body, dict) else next(iter(objects(body)), {})


def complaint_in(http_status: int, body: Json, text: str) -> Complaint | None:
    choice = next(iter(objects(body.get("choices"))), {})
    error: Any = body.get("error") or choice.get("error")
    if http_status == 200 and not error:
        return None
    message = words(part(error, "message")) or words(error) or words(body.get("message")) or text
    if http_status != 200:
        return Complaint(http_status, brief(message), (json.dumps(body) if body else text).lower())
    named = count(part(error, "code")) or 0
    return Complaint(
        named if 400 <= named < 600 else 200, brief(message), json.dumps(error).lower()
    )


def brief(text: str) -> str:
    """One printable line, without markup or the ends of a key that a vendor shows."""
    plain = re.sub(r"</?[A-Za-z!][^>]*>|[\x00-\x1f\x7f]", " ", text[:2000])
    return " ".join("(key)" if "***" in word else word for word in plain.split())[:300]
