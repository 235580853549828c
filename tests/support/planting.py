"""Planting a fault in what a step makes, to see that its checks stop it."""

from dataclasses import replace

from assets.catalogue import PIPELINE
from hypocast.pipeline.steps import Pipeline
from tests.support.studies import WITHOUT_REPORTS


def with_fault(table, spoil, pipeline=WITHOUT_REPORTS):
    """The pipeline, with `spoil` applied to the list of rows that the table's step makes."""
    step = PIPELINE.maker(table.name)

    async def build(work):
        made = await step.build(work)
        return replace(made, tables={**made.tables, table: spoil(list(made.rows(table)))})

    return Pipeline(replace(each, build=build) if each is step else each for each in pipeline.steps)


def first_changed(**columns):
    return lambda rows: [replace(rows[0], **columns), *rows[1:]]


def forget(study, asset):
    """Removes an asset's files, so that it is made again from the ledger."""
    for path in (study.root / "tables" / asset).rglob("*.parquet"):
        path.unlink()


def assert_blocked(study, attempts, asset, check, naming=""):
    """The check failed with the offender's name, and nothing downstream ran or may run."""
    step = PIPELINE.maker(asset)
    blocked = {name: each for name, each in attempts.items() if each.ended == "blocked"}
    assert blocked, attempts
    assert {name.split()[0] for name in blocked} == {step.name}
    failed = [c for each in blocked.values() for c in each.checks if c.status == "failed"]
    assert any(c.name == check and naming in c.message for c in failed), failed
    with study.survey() as survey:
        for node in survey.nodes:
            sources = {str(source) for _, source in survey.upstream(node)}
            if sources & blocked.keys():
                assert "failed a check" in survey.obstacle(node)
                assert str(node) not in attempts
                assert not survey.is_fresh(node)


def finding_of(attempt, check):
    (found,) = (each for each in attempt.checks if each.name == check)
    return found
