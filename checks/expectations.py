"""Runs Great Expectations on a data frame and names the rows that fail."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Expect:
    kind: str
    """The expectation's class in `great_expectations.expectations`."""
    arguments: Mapping[str, object]
    complaint: str
    """What is wrong with a row, or with the table, that does not meet it."""


def unmet(frame: "pd.DataFrame", key: Sequence[str], expected: Sequence[Expect]) -> list[str]:
    """One line for each offending row, named by its `key` columns."""
    import great_expectations as gx

    batch = _batch_definition().get_batch({"dataframe": frame})
    suite = gx.ExpectationSuite(
        name="table",
        expectations=[
            getattr(gx.expectations, each.kind)(**each.arguments, meta={"number": number})
            for number, each in enumerate(expected)
        ],
    )
    # Most tables pass, and listing rows costs as much again as checking them.
    if batch.validate(suite, result_format="BOOLEAN_ONLY").success:
        return []
    lines = []
    for result in batch.validate(suite, result_format="COMPLETE").results:
        if not result.success:
            each = expected[result.expectation_config.meta["number"]]
            rows = result.result.get("unexpected_index_list") or ()
            lines += [_about(frame, row, key, each) for row in rows] or [each.complaint]
    return lines


def warm_up() -> None:
    """Does the set-up that the first check in a process would otherwise wait for."""
    import pandas as pd

    expect = Expect("ExpectColumnValuesToBeUnique", {"column": "id"}, "")
    unmet(pd.DataFrame({"id": ["only"]}), ["id"], [expect])


def _about(frame: "pd.DataFrame", row: int, key: Sequence[str], expect: Expect) -> str:
    name = ", ".join(f"{column} {frame.at[row, column]!s}" for column in key)
    column = expect.arguments.get("column")
    value = f" (found: {frame.at[row, str(column)]!s})" if column else ""
    return f"{name}: {expect.complaint}{value}."


@cache
def _batch_definition() -> Any:
    import great_expectations as gx
    from great_expectations.data_context.types import base

    context = gx.get_context(
        project_config=base.DataContextConfig(
            store_backend_defaults=base.InMemoryStoreBackendDefaults(),
            analytics_enabled=False,
            progress_bars=base.ProgressBarsConfig(globally=False),
        ),
        mode="ephemeral",
    )
    asset = context.data_sources.add_pandas("study").add_dataframe_asset("partition")
    return asset.add_batch_definition_whole_dataframe("whole")
