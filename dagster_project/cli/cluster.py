"""`hypocast cluster`."""

import sys
from pathlib import Path

import click

from dagster_project.cli.display import say
from dagster_project.cli.options import study_option
from dagster_project.cluster.configuration import require_extra
from dagster_project.daemon_lock import as_only_daemon
from dagster_project.instance import open_instance
from hypocast.errors import InputError
from hypocast.study.folder import StudyFolder
from hypocast.study.ledger_home import read_move, retired_file
from hypocast.study.moving import move_ledger
from hypocast.study.servers import broker_url, database_url, place_of
from hypocast.study.study import open_study, read_secrets, read_settings
from resources.broker import Broker


@click.group("cluster")
def command() -> None:
    """The `cluster` section of study.yaml names the variables that hold the servers' addresses."""


@command.command("move")
@study_option
def move(root: Path) -> None:
    """Move the ledger to PostgreSQL. It is safe to interrupt and to repeat."""
    require_extra()
    folder = StudyFolder(root.resolve())
    settings, secrets = read_settings(folder), read_secrets(folder)
    place = place_of(database_url(settings, secrets))
    broker_url(settings, secrets)
    with as_only_daemon(folder, "Stop it, then move again. Nothing was moved."):
        say(f"Copying the ledger to {place}, and reading it back.", stderr=True)
        moved = move_ledger(folder, settings, secrets)
        # Dagster makes its tables on first use, which several processes must not do at once.
        with open_instance(folder):
            pass
    if not moved:
        say(f"The ledger is at {place} already.")
        return
    rows = ", ".join(f"{count:,} {table}" for table, count in moved.rows.items())
    say(f"Moved and verified: {rows}. The old file is kept as {retired_file(folder).name}.")
    say("Next, start `hypocast ui` on one machine and `hypocast cluster worker` on each.")
    say("The UI's history of runs starts anew, and sensors and schedules are at their defaults.")


@command.command("worker")
@study_option
@click.option(
    "--processes",
    type=click.IntRange(min=1),
    default=4,
    show_default=True,
    help="Partitions made at the same time.",
)
def worker(root: Path, processes: int) -> None:
    """Make the runs that the daemon launches."""
    with open_study(root) as study:
        folder = study.folder
    if not read_move(folder):
        raise InputError("The study is on one machine. Run `hypocast cluster move` first.")
    with open_instance(folder) as instance:
        broker = Broker(instance)
        broker.check()
    from dagster_project.cluster.worker import serve

    say(f"Working for {folder.root}, {processes} runs at a time. Ctrl-C stops it after those.")
    sys.exit(serve(folder, broker, processes))
