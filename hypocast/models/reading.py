"""From a model's text to the value that its question asked for."""

import json
import re
from dataclasses import dataclass
from typing import Any, Generic, NoReturn

from hypocast.models.formats.replies import Json, Reply
from hypocast.models.questions import Parsing, Question, ReplyStatus, Unreadable, Value
from hypocast.models.validation import misfit

_THOUGHT = r"(?:think|thinking|thought|reasoning)"
_OBJECT_START = re.compile(r'\{\s*"')


@dataclass(frozen=True)
class Reading(Generic[Value]):
    status: ReplyStatus
    detail: str = ""
    value: Value | None = None
    parsing: Parsing | None = None


def read_answer(question: Question[Value], reply: Reply) -> Reading[Value]:
    if reply.status != "answer":
        return Reading(reply.status, reply.detail)
    try:
        found, parsing = find_json(reply.text, question.schema)
        _validate(found, question.schema)
        return Reading("answer", value=question.read(found), parsing=parsing)
    except Unreadable as problem:
        return Reading("unreadable", _encodable(str(problem)))


def find_json(text: str, schema: Json) -> tuple[Any, Parsing]:
    if not text.strip():
        raise Unreadable("the reply is empty")
    try:
        return _DECODER.decode(text), "exact"
    except (json.JSONDecodeError, RecursionError):
        return _last_answer(_after_reasoning(text), set(schema.get("properties", ()))), "recovered"


def _after_reasoning(text: str) -> str:
    after = re.split(f"</{_THOUGHT}>", text, flags=re.IGNORECASE)[-1]
    return re.split(f"<{_THOUGHT}>", after, flags=re.IGNORECASE)[0]


def _last_answer(text: str, fields: set[str]) -> Json:
    """The last object with any of the answer's fields. If it is broken, no draft stands in."""
    answer: Json | None = None
    answer_end = position = 0
    while start := _OBJECT_START.search(text, position):
        try:
            found, position = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as broken:
            position = max(broken.pos, start.end())
        except RecursionError:
            raise Unreadable("the JSON is nested too deeply") from None
        else:
            if fields & found.keys():
                answer, answer_end = found, position
    if answer is None:
        raise Unreadable(f"the reply holds no JSON answer: {text.strip()[:60]!r}")
    _, brace, rest = text[answer_end:].partition("{")
    names = "|".join(map(re.escape, fields))
    if brace and re.search(rf"""\b(?:{names})["']?\s*:""", rest):
        raise Unreadable("the final answer is not valid JSON")
    return answer


def _validate(found: Any, schema: Json) -> None:
    if problem := misfit(found, schema):
        raise Unreadable(problem)
    written = json.dumps(found, ensure_ascii=False)
    if written != _encodable(written):
        raise Unreadable("the answer holds half of a character")


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _without_contradiction(pairs: list[tuple[str, Any]]) -> Json:
    fields = dict(pairs)
    if len(fields) < len(pairs) and any(fields[name] != value for name, value in pairs):
        raise Unreadable("the answer gives one field two values")
    return fields


def _refuse_constant(name: str) -> NoReturn:
    raise Unreadable(f"{name} is not a number")


def _number(written: str) -> float:
    """A score of 3.0 is a score of 3."""
    number = float(written)
    if not abs(number) < 2**53:
        raise Unreadable(f"{written[:20]} is too large a number")
    return int(number) if number.is_integer() else number


_DECODER = json.JSONDecoder(
    object_pairs_hook=_without_contradiction,
    parse_constant=_refuse_constant,
    parse_int=_number,
    parse_float=_number,
)
