"""Holding an answer to its schema, which vendors ignore, restrict or enforce as they please.

A general validator took longer than the rest of a replay, so this one knows only the keywords that
answers use. It refuses any other, and is tested against the general one.
"""

from typing import Any

from hypocast.models.formats.replies import Json

_TYPES: dict[str, tuple[type, ...]] = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "null": (type(None),),
}
_KEYWORDS = {
    *("title", "description", "type", "enum", "anyOf", "minimum", "maximum"),
    *("properties", "required", "additionalProperties"),
    *("items", "minItems", "maxItems", "minLength", "maxLength"),
}
_BOUNDS = {
    str: ("minLength", "maxLength", "characters"),
    list: ("minItems", "maxItems", "items"),
    int: ("minimum", "maximum", ""),
    float: ("minimum", "maximum", ""),
}


def misfit(value: Any, schema: Json, place: str = "answer") -> str | None:
    """The first thing that is wrong with the value, or None."""
    if not schema.keys() <= _KEYWORDS:
        raise NotImplementedError(f"answers cannot be held to {sorted(schema.keys() - _KEYWORDS)}")
    if "anyOf" in schema and all(misfit(value, option) for option in schema["anyOf"]):
        return misfit(value, schema["anyOf"][0], place)
    if "type" in schema and type(value) not in _TYPES[schema["type"]]:
        return f"{place} is not of type {schema['type']}: {value!r:.60}"
    if "enum" in schema and value not in schema["enum"]:
        return f"{place} is not one of the choices: {value!r:.60}"
    if isinstance(value, dict):
        return _misfit_of_fields(value, schema, place)
    if isinstance(value, list):
        for index, item in enumerate(value):
            if problem := misfit(item, schema.get("items", {}), f"{place}[{index}]"):
                return problem
    return _out_of_bounds(value, schema, place)


def _misfit_of_fields(value: Json, schema: Json, place: str) -> str | None:
    fields = schema.get("properties", {})
    for name in schema.get("required", ()):
        if name not in value:
            return f"{place} lacks `{name}`"
    for name, field in value.items():
        if name not in fields and schema.get("additionalProperties") is False:
            return f"{place} has a field that was not asked for: {name!r:.60}"
        if problem := misfit(field, fields.get(name, {}), f"{place}.{name}"):
            return problem
    return None


def _out_of_bounds(value: Any, schema: Json, place: str) -> str | None:
    if type(value) not in _BOUNDS:
        return None
    least, most, unit = _BOUNDS[type(value)]
    size = len(value) if unit else value
    if schema.get(least, size) <= size <= schema.get(most, size):
        return None
    bound = least if size < schema.get(least, size) else most
    return f"{place} breaks `{bound}: {schema[bound]}` with {size} {unit}".rstrip()
