"""A valid answer to a question that the simulator knows nothing about."""

from collections.abc import Mapping
from typing import Any

_TEXT = "A simulated model wrote this sentence in place of an answer."
_PLAIN: dict[str, object] = {"boolean": True, "string": _TEXT, "null": None}


def instance_of(schema: Mapping[str, Any]) -> object:
    if "enum" in schema:
        return schema["enum"][0]
    if "anyOf" in schema:
        return instance_of(schema["anyOf"][0])
    match kind := schema.get("type", "object"):
        case "object":
            return {name: instance_of(each) for name, each in schema.get("properties", {}).items()}
        case "array":
            return [instance_of(schema["items"])] * schema.get("minItems", 1)
        case "integer" | "number":
            return schema.get("minimum", 1)
        case _:
            return _PLAIN[kind]
