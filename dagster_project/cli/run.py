"""`hypocast run`."""

from pathlib import Path

import click

from dagster_project.cli.display import say
from dagster_project.cli.options import cohorts_option, study_option, until_option
from dagster_project.cli.running import run_and_report
from dagster_project.runner import DEFAULT_PROCESSES
from hypocast.errors import InputError
from hypocast.pipeline.scheduling import Target
from hypocast.study.monthly import add_monthly_cohort
from hypocast.study.study import open_study


@click.command("run")
@study_option
@cohorts_option
@until_option
@click.option(
    "--processes",
    type=click.IntRange(min=1),
    default=DEFAULT_PROCESSES,
    show_default=True,
    help="Partitions made at the same time, without --queue.",
)
@click.option(
    "--queue",
    is_flag=True,
    help="Leave the work to the daemon of `hypocast ui` and its workers, and follow it.",
)
def command(
    root: Path, cohorts: tuple[str, ...], until: tuple[str, ...], processes: int, queue: bool
) -> None:
    """It is safe to stop at any moment, and no stored answer is paid for twice."""
    with open_study(root) as study:
        if not cohorts and (name := add_monthly_cohort(study)):
            say(f"Added the monthly cohort {name}.", stderr=True)
        if not study.anew().cohorts and not study.settings.monthly:
            raise InputError(f"There is nothing to run: {study.folder.settings} has no `cohorts`.")
        run_and_report(study.anew(), Target(cohorts, until), processes, queue=queue)
