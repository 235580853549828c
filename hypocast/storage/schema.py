"""Tables are declared once, as a dataclass of annotated fields.

Storage types, schema checks and the data dictionary all derive from that declaration:

    @dataclass(frozen=True, kw_only=True)
    class Verdict:
        '''One judge's score for one hypothesis.'''

        score: Annotated[int | None, "0 to 5; empty when the judge gave none.", Range(0, 5)]

`X | None` may be empty, `Literal[...]` lists the allowed values, `tuple[str, ...]` is a list.
"""

import dataclasses
import inspect
import types
import typing
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from pydantic import TypeAdapter

if TYPE_CHECKING:
    import pandas as pd

Row = TypeVar("Row")

_SQL_TYPES: dict[object, str] = {
    str: "VARCHAR",
    int: "BIGINT",
    float: "DOUBLE",
    bool: "BOOLEAN",
    date: "DATE",
    datetime: "TIMESTAMPTZ",
    tuple[str, ...]: "VARCHAR[]",
}


@dataclass(frozen=True)
class Range:
    """Inclusive bounds of a numeric column."""

    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Column:
    name: str
    sql_type: str
    description: str
    nullable: bool
    allowed: tuple[object, ...]
    bounds: Range | None


@dataclass(frozen=True)
class Parent:
    """Every value of `column` is a value of the same column in `table`, in the same cohort."""

    column: str
    table: str


@dataclass(frozen=True)
class Table(Generic[Row]):
    name: str
    row_type: type[Row]
    key: tuple[str, ...]
    parents: tuple[Parent, ...] = ()

    @property
    def description(self) -> str:
        return inspect.cleandoc(self.row_type.__doc__ or "")

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        hints = typing.get_type_hints(self.row_type, include_extras=True)
        fields = dataclasses.fields(self.row_type)  # type: ignore[arg-type]
        return tuple(_column(field.name, hints[field.name]) for field in fields)

    @cached_property
    def _adapter(self) -> TypeAdapter[list[Row]]:
        rows: Any = types.GenericAlias(list, (self.row_type,))
        return TypeAdapter(rows)

    def key_of(self, row: Row) -> tuple[str, ...]:
        return tuple(str(getattr(row, name)) for name in self.key)

    def to_json(self, rows: Sequence[Row]) -> bytes:
        return self._adapter.dump_json(list(rows))

    def from_json(self, text: str | bytes) -> list[Row]:
        return self._adapter.validate_json(text)

    def to_plain(self, rows: Sequence[Row]) -> list[dict[str, Any]]:
        """Rows as JSON values, as the ledger keeps them."""
        plain: list[dict[str, Any]] = self._adapter.dump_python(list(rows), mode="json")
        return plain

    def from_plain(self, rows: Sequence[dict[str, Any]]) -> list[Row]:
        return self._adapter.validate_python(rows)

    def frame(self, rows: Sequence[Row]) -> "pd.DataFrame":
        """Rows as a data frame that has every column even when there is no row."""
        import pandas as pd

        names = [column.name for column in self.columns]
        return pd.DataFrame([[getattr(row, name) for name in names] for row in rows], columns=names)


def _column(name: str, annotation: object) -> Column:
    kind, description, *extras = typing.get_args(annotation)
    is_union = typing.get_origin(kind) in (typing.Union, types.UnionType)
    options = typing.get_args(kind) if is_union else (kind,)
    (kind,) = (option for option in options if option is not type(None))
    allowed = typing.get_args(kind) if typing.get_origin(kind) is Literal else ()
    return Column(
        name=name,
        sql_type=_SQL_TYPES[type(allowed[0]) if allowed else kind],
        description=description,
        nullable=is_union,
        allowed=allowed,
        bounds=next((extra for extra in extras if isinstance(extra, Range)), None),
    )
