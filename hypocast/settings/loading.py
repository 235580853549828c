"""Reads a YAML file of settings, and refuses a mistake with its line and the nearest valid name."""

import difflib
import re
import typing
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from hypocast.errors import InputError
from hypocast.files.decoding import decode
from hypocast.files.opening import read_saved

Loaded = TypeVar("Loaded", bound=BaseModel)
Place = Sequence[str | int]


@dataclass(frozen=True)
class Mistake:
    place: Place
    message: str


class _AsWritten(SafeConstructor):
    """Leaves numbers and dates as text for Pydantic, so that a model named 4.10 is not 4.1."""


for _tag in ("int", "float", "timestamp"):
    _AsWritten.add_constructor(f"tag:yaml.org,2002:{_tag}", SafeConstructor.construct_yaml_str)


def load_yaml(
    path: Path, model: type[Loaded], review: Callable[[Loaded], Iterable[Mistake]] = lambda _: ()
) -> Loaded:
    """`review` finds the mistakes that span sections."""
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _AsWritten
    try:
        # Text pasted from a web page has no-break spaces, which YAML takes for letters.
        tree = yaml.compose(decode(read_saved(path), path).replace("\xa0", " "))
        content = yaml.constructor.construct_document(tree) if tree else {}
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or error
        line = f", line {mark.line + 1}" if mark else ""
        hint = " Indent with spaces, not tabs." if "'\\t'" in str(problem) else ""
        raise InputError(f"{path}{line}: this is not valid YAML: {problem}.{hint}") from None
    try:
        loaded = model.model_validate(_without_blanks(content))
    except ValidationError as error:
        mistakes = [_explain(model, details) for details in error.errors()]
    else:
        if not (mistakes := list(review(loaded))):
            return loaded
    raise InputError("\n".join(dict.fromkeys(_located(path, tree, each) for each in mistakes)))


def nearest(name: str, names: Iterable[str]) -> str:
    """A sentence that offers the closest valid name, or else all of them."""
    options = sorted(names)
    if close := difflib.get_close_matches(name, options, n=1, cutoff=0.5):
        return f"Did you mean `{close[0]}`?"
    return f"Valid names: {', '.join(options)}." if options else "None is defined."


def _without_blanks(content: Any) -> Any:
    """A section whose lines are all commented out is the same as no section."""
    if isinstance(content, dict):
        return {key: value for key, value in content.items() if value is not None}
    return content


def _explain(model: type[BaseModel], details: ErrorDetails) -> Mistake:
    place = [part for part in details["loc"] if not re.search(r"[\[\]]", str(part))]
    match details["type"]:
        case "extra_forbidden":
            message = f"unknown setting. {nearest(str(place[-1]), _keys_at(model, place[:-1]))}"
        case "missing":
            message = "this setting is required."
        case "literal_error":
            allowed = re.findall(r"'([^']*)'", details["ctx"]["expected"])
            message = (
                f"`{details['input']}` is not allowed. {nearest(str(details['input']), allowed)}"
            )
        case "value_error":
            message = f"{details['ctx']['error']}."
        case kind if kind.startswith("date_"):
            message = f"`{details['input']}` is not a date. Write it as YYYY-MM-DD."
        case "tuple_type":
            message = f"expected a list in brackets, such as [{details['input'] or 'a, b'}]."
        case "model_type" | "dict_type":
            message = "expected `name: value` settings here."
        case _:
            message = f"{details['msg']}; got `{details['input']}`."
    return Mistake(place, message)


def _keys_at(model: type[BaseModel], place: Place) -> list[str]:
    for part in place:
        # Parts that are no field are a mapping's keys or a list's positions.
        if field := model.model_fields.get(str(part)):
            model = _model_in(field.annotation) or model
    return [field.alias or name for name, field in model.model_fields.items()]


def _model_in(annotation: object) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, typing.get_args(annotation))), None)


def _located(path: Path, tree: Node | None, mistake: Mistake) -> str:
    line, node = 1, tree
    for part in mistake.place:
        children: dict[str, tuple[Node, Node]] = {}
        if isinstance(node, MappingNode):
            children = {str(key.value): (key, value) for key, value in node.value}
        elif isinstance(node, SequenceNode):
            children = {str(index): (item, item) for index, item in enumerate(node.value)}
        if str(part) not in children:
            break
        marked, node = children[str(part)]
        line = marked.start_mark.line + 1
    setting = ".".join(part for part in mistake.place if isinstance(part, str))
    return f"{path}, line {line}: {setting + ': ' if setting else ''}{mistake.message}"
