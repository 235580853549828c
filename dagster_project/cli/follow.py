"""`hypocast follow`."""

import re
from pathlib import Path

import click

from dagster_project.cli.display import say
from dagster_project.cli.options import study_option
from dagster_project.cli.running import run_and_report
from hypocast.follow_up import watching
from hypocast.follow_up.digest import digest_file
from hypocast.follow_up.rounds import round_names
from hypocast.follow_up.tables import CURRENT_STATUS
from hypocast.pipeline.connections import DIRECT
from hypocast.pipeline.scheduling import Target
from hypocast.study.study import Study, open_study

ALL_ROUNDS = Target(until=(CURRENT_STATUS.name,))


@click.command("follow")
@study_option
@click.option(
    "--sweep", is_flag=True, help="Search the whole period again, and recheck all that counts."
)
def command(root: Path, sweep: bool) -> None:
    """One round, as the sensor would launch it. A round that was cut short is finished too."""
    with open_study(root) as study:
        ended = {name for name in round_names(study.records) if _digest(study, name).is_file()}
        if sweep:
            watching.open_sweep(study)
        elif not watching.look(study, DIRECT.literature):
            say(f"PubMed has no new record for the registered hypotheses up to {study.today}.")
            watching.open_for_records(study, also_entries=True)
        run_and_report(study, ALL_ROUNDS)
        for name in round_names(study.records):
            if name not in ended:
                show_digest(study, name)


def show_digest(study: Study, name: str) -> None:
    markdown = _digest(study, name).read_text(encoding="utf-8")
    say(re.sub(r"(?m)\\(.)|\*\*|^#+ ", lambda mark: mark[1] or "", markdown))
    say(f"Digest: {_digest(study, name)}")


def _digest(study: Study, name: str) -> Path:
    return study.folder.root / digest_file(name)
