"""`hypocast ui`."""

import ipaddress
import os
import socket
import sys
from pathlib import Path

import click

from assets.catalogue import PIPELINE
from dagster_project.cli.display import say
from dagster_project.cli.options import study_option
from dagster_project.instance import open_instance, workspace_file
from hypocast.errors import InputError
from hypocast.pipeline.survey import Survey
from hypocast.study.folder import STUDY_VARIABLE
from hypocast.study.study import open_study
from sensors.housekeeping import tidy


@click.command("ui")
@study_option
@click.option("--port", type=click.IntRange(1, 65535), default=3000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
def command(root: Path, port: int, host: str) -> None:
    """Sensors and schedules work while it runs. It has no login: whoever can reach it can read the
    study and spend its budget."""
    address = _free_address(host, port)
    with open_study(root) as study, open_instance(study.folder) as instance:
        tidy(instance, Survey(PIPELINE, study))
        folder = study.folder
    if not ipaddress.ip_address(address).is_loopback:
        say(f"The UI has no login, and other machines can reach it at {host}.", "yellow")
    say(f"Starting the Dagster UI at http://{host}:{port}. Ctrl-C stops it.")
    environment = {
        **os.environ,
        STUDY_VARIABLE: str(folder.root),
        "DAGSTER_HOME": str(folder.dagster_home),
        "PYTHONWARNINGS": "ignore",
    }
    options = ["-w", str(workspace_file(folder)), "-h", host, "-p", str(port)]
    # Dagster imports from the working directory, where a user may have an `assets` of their own.
    os.chdir(folder.dagster_home)
    os.execve(sys.executable, [sys.executable, "-m", "dagster", "dev", *options], environment)


def _free_address(host: str, port: int) -> str:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        with socket.create_server(address[:2], family=family) as server:
            return str(server.getsockname()[0])
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another with --port."
        ) from None
