"""`hypocast record`."""

from datetime import datetime
from pathlib import Path
from typing import get_args

import click

from dagster_project.cli.display import say
from dagster_project.cli.follow import ALL_ROUNDS, show_digest
from dagster_project.cli.options import study_option
from dagster_project.cli.running import run_and_report
from hypocast.follow_up.people import Statement, add_record
from hypocast.follow_up.tables import Result
from hypocast.follow_up.watching import open_for_records
from hypocast.study.study import open_study


@click.command("record")
@click.argument("hypothesis_id", metavar="HYPOTHESIS")
@click.argument("finding", type=click.Choice(get_args(Result), case_sensitive=False))
@study_option
@click.option("--by", required=True, metavar="NAME", help="Who says so.")
@click.option("--note", required=True, help="What was done and found, or why the judges erred.")
@click.option("--paper", metavar="PMID", help="Correct the finding on this paper, or add it.")
@click.option(
    "--on", type=click.DateTime(["%Y-%m-%d"]), help="The day of a lab result. Default: today."
)
@click.option("--replaces", type=int, metavar="N", help="Withdraw this earlier record.")
@click.option("--cohort", metavar="NAME", help="Needed if several cohorts have this hypothesis.")
def command(
    root: Path,
    hypothesis_id: str,
    finding: Result,
    by: str,
    note: str,
    paper: str | None,
    on: datetime | None,
    replaces: int | None,
    cohort: str | None,
) -> None:
    """Without --paper it is a lab result: record negative ones too. An experiment that failed, or
    did not meet the registered criteria, is `no_test`."""
    statement = Statement(
        hypothesis_id=hypothesis_id,
        cohort=cohort,
        finding=finding,
        note=note,
        by=by,
        paper=paper,
        day=on.date() if on else None,
        replaces=replaces,
    )
    with open_study(root) as study:
        number, is_new = add_record(study, statement)
        say(f"Kept as record {number}." if is_new else f"Record {number} says this already.")
        opened = open_for_records(study)
        run_and_report(study, ALL_ROUNDS)
        if opened:
            show_digest(study, opened.name)
