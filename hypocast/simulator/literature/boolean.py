"""Boolean search expressions, read from left to right as PubMed reads them."""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

Record = TypeVar("Record")
Test = Callable[[Record], bool]


def compile_query(
    query: str, term_pattern: str, term: Callable[[re.Match[str]], Test[Record]]
) -> Test[Record]:
    """Terms side by side must all match. Brackets that do not pair up are forgiven."""
    tokens = re.finditer(rf"(?P<sign>[()]|\b(?:AND|OR|NOT)\b)|{term_pattern}", query)
    return _group(tokens, term, nested=False)


def _group(
    tokens: Iterator[re.Match[str]], term: Callable[[re.Match[str]], Test[Record]], *, nested: bool
) -> Test[Record]:
    steps: list[tuple[str, Test[Record]]] = []
    operator = "OR"
    for token in tokens:
        sign = token["sign"]
        if sign == ")" and nested:
            break
        if sign in (None, "("):
            test = _group(tokens, term, nested=True) if sign else term(token)
            steps.append((operator, test))
            operator = "AND"
        elif steps and sign != ")":
            operator = sign

    def matches(record: Record) -> bool:
        result = False
        for joined_by, test in steps:
            if joined_by == "OR":
                result = result or test(record)
            else:
                result = result and test(record) == (joined_by == "AND")
        return result

    return matches
