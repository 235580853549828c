"""An answer's schema as each vendor takes it. Replies are held to the whole schema regardless."""

import json
import re

from hypocast.models.formats.replies import Json

BOUNDS = (
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "uniqueItems",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
)
BOUNDS_NOTE = "Must satisfy: "


def named_schema(schema: Json) -> Json:
    name = re.sub(r"[^A-Za-z0-9_-]", "_", schema.get("title", "answer"))[:64]
    return {"name": name, "schema": schema, "strict": True}


def with_bounds_in_words(schema: Json) -> Json:
    """Anthropic refuses bounds, so they move into the descriptions, which the model reads."""
    kept = {name: value for name, value in schema.items() if name not in BOUNDS}
    if bounds := {name: schema[name] for name in BOUNDS if name in schema}:
        kept["description"] = (
            f"{kept.get('description', '')} {BOUNDS_NOTE}{json.dumps(bounds)}".strip()
        )
    if "items" in kept:
        kept["items"] = with_bounds_in_words(kept["items"])
    if "anyOf" in kept:
        kept["anyOf"] = [with_bounds_in_words(option) for option in kept["anyOf"]]
    if "properties" in kept:
        kept["properties"] = {k: with_bounds_in_words(v) for k, v in kept["properties"].items()}
    return kept
