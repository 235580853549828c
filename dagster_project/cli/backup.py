"""`hypocast backup`."""

from pathlib import Path

import click

from dagster_project.cli.display import console, say
from dagster_project.cli.options import PATH, study_option
from hypocast.errors import InputError
from hypocast.study.backup import back_up_study
from hypocast.study.study import open_study


@click.command("backup")
@study_option
@click.option("--out", type=PATH, metavar="DIR", required=True, help="A new or empty folder.")
def command(root: Path, out: Path) -> None:
    """The ledger, settings, prompts and input files, but never `.env`. It is safe during a run."""
    with open_study(root) as study, console(stderr=True).status("Copying"):
        backup = back_up_study(study, out)
    rows = ", ".join(f"{count:,} {table}" for table, count in backup.rows.items() if count)
    say(f"Backed up to {out}. The ledger has {rows or 'no rows yet'}.")
    for name, place in backup.moved.items():
        say(f"{name} is in the copy as {place}.")
    if backup.missing:
        raise InputError(
            f"The backup lacks what study.yaml names and is not there: {', '.join(backup.missing)}."
        )
    say(f"`hypocast run --study {out}` rebuilds the tables from it.")
