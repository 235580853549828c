"""Builders for the JSON Schemas of answers, in the subset that every vendor's strict mode takes."""

import re
from typing import Any

from hypocast.models.questions import Unreadable

Schema = dict[str, Any]

BOOLEAN: Schema = {"type": "boolean"}


def answer(kind: str, **fields: Schema) -> Schema:
    """A whole answer. Put reasons before conclusions: models write fields in order."""
    return {"title": kind, **record(**fields)}


def record(**fields: Schema) -> Schema:
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def text(at_least: int = 0) -> Schema:
    return {"type": "string", "minLength": at_least} if at_least else {"type": "string"}


def one_of(*options: str) -> Schema:
    return {"type": "string", "enum": list(options)}


def whole_number(low: int, high: int) -> Schema:
    # Listed rather than bounded, since some vendors enforce only a list.
    return {"type": "integer", "enum": list(range(low, high + 1))}


def list_of(item: Schema, *, at_least: int = 0, at_most: int) -> Schema:
    return {"type": "array", "items": item, "minItems": at_least, "maxItems": at_most}


def or_null(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def is_prose(value: str, *, words: int = 4) -> bool:
    """Valid JSON is not a valid answer: small models fill fields with blanks, links and filler."""
    without_links = re.sub(r"(?:https?://|www\.|doi:\s*|10\.\d{4,}/)\S+", " ", value.casefold())
    return len(set(re.findall(r"[^\W\d_]{2,}", without_links))) >= words


def prose(value: str, name: str) -> str:
    if not is_prose(value):
        raise Unreadable(f"{name} is not a sentence: {value[:60]!r}")
    return value.strip()
