import random

import pytest
from jsonschema import Draft202012Validator

from hypocast.models import answer_schemas as schemas
from hypocast.models.validation import misfit

LEAVES = [
    schemas.BOOLEAN,
    schemas.text(),
    schemas.text(2),
    schemas.one_of("a", "abc"),
    schemas.whole_number(0, 1),
    {"type": "number", "minimum": 0, "maximum": 1},
    {"type": "string", "maxLength": 1},
]
VALUES = [None, True, False, -1, 0, 1, 2, 0.5, "", "a", "🧬", "abc", [], {}]


def some_schema(chance, depth):
    match chance.randrange(4) if depth else 0:
        case 1:
            return schemas.or_null(some_schema(chance, depth - 1))
        case 2:
            least = chance.randrange(2)
            return schemas.list_of(some_schema(chance, depth - 1), at_least=least, at_most=2)
        case 3:
            return schemas.record(**{name: some_schema(chance, depth - 1) for name in "ab"})
    return chance.choice(LEAVES)


def near_miss(chance, schema):
    schema = schema.get("anyOf", [schema])[0]
    if "items" in schema and chance.random() < 0.9:
        return [near_miss(chance, schema["items"]) for _ in range(chance.randrange(4))]
    if "properties" in schema and chance.random() < 0.9:
        names = chance.choice(["ab", "ab", "ab", "a", "abc"])
        return {name: near_miss(chance, schema["properties"].get(name, {})) for name in names}
    fitting = [value for value in VALUES if Draft202012Validator(schema).is_valid(value)]
    return chance.choice(fitting if fitting and chance.random() < 0.7 else VALUES)


def test_it_agrees_with_a_general_validator():
    chance, verdicts = random.Random(0), []
    for _ in range(1000):
        schema = some_schema(chance, 3)
        value = near_miss(chance, schema)
        verdicts.append(Draft202012Validator(schema).is_valid(value))
        assert (misfit(value, schema) is None) == verdicts[-1], (value, schema)
    assert 300 < sum(verdicts) < 700


def test_the_fault_is_named_with_its_place():
    schema = schemas.record(ideas=schemas.list_of(schemas.text(3), at_most=5))
    said = "answer.ideas[1] breaks `minLength: 3` with 2 characters"
    assert misfit({"ideas": ["long", "no"]}, schema) == said


def test_an_unknown_keyword_is_never_passed_over():
    with pytest.raises(NotImplementedError, match="pattern"):
        misfit("a", {"type": "string", "pattern": "b"})
