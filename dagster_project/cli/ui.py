"""`hypocast ui`."""

import ipaddress
import os
import signal
import socket
import sys
from pathlib import Path

import click

from assets.catalogue import PIPELINE
from dagster_project.cli.display import say
from dagster_project.cli.options import study_option
from dagster_project.daemon_lock import as_only_daemon
from dagster_project.instance import enter_instance, open_instance, workspace_file
from hypocast.errors import InputError
from hypocast.pipeline.requests import open_requests
from hypocast.pipeline.survey import Survey
from hypocast.study.folder import StudyFolder
from hypocast.study.ledger_home import read_move
from hypocast.study.study import open_study
from resources.broker import Broker
from sensors.housekeeping import close_unstarted_runs, tidy


@click.command("ui")
@study_option
@click.option("--port", type=click.IntRange(1, 65535), default=3000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
def command(root: Path, port: int, host: str) -> None:
    """Sensors and schedules work while it runs. It has no login: whoever can reach it can read the
    study and spend its budget."""
    address = _free_address(host, port)
    folder = StudyFolder(root.resolve())
    folder.check()
    with as_only_daemon(folder, "Use that one, or stop it first."):
        _prepare(folder)
        if not ipaddress.ip_address(address).is_loopback:
            say(f"The UI has no login, and other machines can reach it at {host}.", "yellow")
        say(f"Starting the Dagster UI at http://{host}:{port}. Ctrl-C stops it.")
        options = ["-w", str(workspace_file(folder)), "-h", host, "-p", str(port)]
        # Or each tick of each sensor would print two lines.
        options += ["--log-level", "warning"]
        enter_instance(folder)
        environment = {**os.environ, "PYTHONWARNINGS": "ignore"}
        # Dagster treats a termination like Ctrl-C, which a background job starts out ignoring.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.execve(sys.executable, [sys.executable, "-m", "dagster", "dev", *options], environment)


def _prepare(folder: StudyFolder) -> None:
    with open_study(folder.root) as study, open_instance(folder) as instance:
        if read_move(folder):
            Broker(instance).check()
        else:
            close_unstarted_runs(instance)
            if study.settings.cluster:
                say("The study runs on this machine until `hypocast cluster move`.", "yellow")
        tidy(instance, Survey(PIPELINE, study))
        if open_requests(study.records):
            say("A run that was asked for earlier is not finished, and goes on now.", "yellow")


def _free_address(host: str, port: int) -> str:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        with socket.create_server(address[:2], family=family) as server:
            return str(server.getsockname()[0])
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another with --port."
        ) from None
