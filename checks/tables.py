"""The check that every table has, derived from the table's declaration."""

from collections.abc import Callable, Iterator
from typing import Any

from checks.expectations import Expect, unmet
from hypocast.pipeline.checking import Check, Finding, finding
from hypocast.pipeline.work import Made, Work
from hypocast.storage.schema import Column, Parent, Table


def table_check(table: Table[Any], rows: Callable[[Work, Made], int] | None = None) -> Check:
    """`rows` counts, from the inputs, the rows that there must be: an empty table meets any other
    expectation."""

    def run(work: Work, made: Made) -> Finding:
        found = made.rows(table)
        if strangers := {type(row).__name__ for row in found if type(row) is not table.row_type}:
            return Finding("failed", f"Rows of another schema: {', '.join(sorted(strangers))}.")
        expected = [
            *_unique(table),
            *(each for column in table.columns for each in _of_column(column)),
            *(_of_parent(work, made, parent) for parent in table.parents),
        ]
        if rows:
            count = rows(work, made)
            complaint = f"There are {len(found)} rows, and there should be {count}."
            expected.append(Expect("ExpectTableRowCountToEqual", {"value": count}, complaint))
        problems = unmet(table.frame(found), table.key, expected)
        return finding(problems, otherwise=f"{len(found)} rows meet {len(expected)} expectations.")

    return Check(table, "table_is_valid", "Schema, unique key, ranges, parents and row count.", run)


def _unique(table: Table[Any]) -> Iterator[Expect]:
    complaint = "the key is not unique"
    if len(table.key) == 1:
        yield Expect("ExpectColumnValuesToBeUnique", {"column": table.key[0]}, complaint)
    else:
        yield Expect("ExpectCompoundColumnsToBeUnique", {"column_list": list(table.key)}, complaint)


def _of_column(column: Column) -> Iterator[Expect]:
    named = {"column": column.name}
    if not column.nullable:
        yield Expect("ExpectColumnValuesToNotBeNull", named, f"{column.name} is empty")
    if column.allowed:
        yield Expect(
            "ExpectColumnValuesToBeInSet",
            named | {"value_set": list(column.allowed)},
            f"{column.name} is none of {', '.join(map(str, column.allowed))}",
        )
    if column.bounds:
        yield Expect(
            "ExpectColumnValuesToBeBetween",
            named | {"min_value": column.bounds.low, "max_value": column.bounds.high},
            f"{column.name} is out of range",
        )


def _of_parent(work: Work, made: Made, parent: Parent) -> Expect:
    siblings = (rows for table, rows in made.tables.items() if table.name == parent.table)
    rows = next(siblings, None)
    if rows is None:
        rows = work.inputs.read_named(parent.table)
    known = sorted({getattr(row, parent.column) for row in rows})
    return Expect(
        "ExpectColumnValuesToBeInSet",
        {"column": parent.column, "value_set": known},
        f"{parent.column} is not in {parent.table}",
    )
