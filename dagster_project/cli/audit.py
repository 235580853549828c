"""`hypocast audit`."""

from pathlib import Path

import click

from dagster_project.cli.display import say
from dagster_project.cli.finished import finished_results
from dagster_project.cli.options import PATH, chosen_cohort, cohort_option, study_option
from hypocast.statistics.audit import draw_audit, read_audit, rewrite_audit
from hypocast.study.study import open_study

_out_option = click.option(
    "--out", type=PATH, metavar="FILE", required=True, help="The sheet to write: .xlsx or .csv."
)


@click.group("audit")
def command() -> None:
    """The statistics then give the judges' agreement with people, and figures corrected for their
    errors."""


@command.command()
@study_option
@cohort_option
@click.option("--size", type=click.IntRange(min=1), default=100, show_default=True)
@_out_option
def draw(root: Path, cohort: str | None, size: int, out: Path) -> None:
    """Draw a sample, stratified by selection and verdict, as a sheet to score."""
    with open_study(root) as study:
        results = finished_results(study, chosen_cohort(study, cohort))
        say(draw_audit(study.records, results, size, out))


@command.command()
@study_option
@cohort_option
@_out_option
def sheet(root: Path, cohort: str | None, out: Path) -> None:
    """Write what was drawn again, for a second person or in place of a lost sheet."""
    with open_study(root) as study:
        say(
            rewrite_audit(study.records, finished_results(study, chosen_cohort(study, cohort)), out)
        )


@command.command()
@click.argument("file", type=PATH)
@study_option
@click.option("--by", metavar="NAME", required=True, help="Who scored it.")
def read(file: Path, root: Path, by: str) -> None:
    """Record the scores of a sheet."""
    with open_study(root) as study:
        for recorded in read_audit(study.records, file, by):
            say(recorded)
    say("`hypocast run` brings the statistics up to date, with no call.")
