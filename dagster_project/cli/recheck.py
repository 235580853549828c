"""`hypocast recheck`."""

from pathlib import Path

import click

from dagster_project.cli.display import say
from dagster_project.cli.options import cohorts_option, study_option
from dagster_project.cli.running import run_and_report
from hypocast.cohort.rounds import open_recheck
from hypocast.errors import InputError
from hypocast.pipeline.scheduling import Target
from hypocast.study.study import open_study


@click.command("recheck")
@study_option
@cohorts_option
def command(root: Path, cohorts: tuple[str, ...]) -> None:
    """A task that new evidence disqualifies is replaced by the next candidate. Only the new task is
    written; `hypocast run` then asks the other models about it."""
    with open_study(root) as study:
        names = cohorts or tuple(n for n, cohort in study.cohorts.items() if not cohort.is_supplied)
        if not names or any(study.cohort(name).is_supplied for name in names):
            raise InputError("A shortlist or an imported cohort has no papers to check.")
        for name in names:
            open_recheck(study.records, name, study.today)
        run_and_report(study, Target(names, ("tasks",)))
    say("`cohort_log` shows any replacement, and `hypocast plan` what it would cost to go on.")
