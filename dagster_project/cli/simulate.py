"""`hypocast simulate`."""

from contextlib import suppress
from pathlib import Path

import click

from dagster_project.cli.display import say
from dagster_project.cli.options import study_option
from hypocast.settings.simulator import SimulatorSettings
from hypocast.simulator.faults import Faults
from hypocast.simulator.server import serve
from hypocast.study.folder import StudyFolder
from hypocast.study.study import read_settings


@click.command("simulate")
@study_option
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True)
@click.option("--seed", type=click.IntRange(min=0), help="By default the study's, or 0.")
@click.option("--latency", type=click.FloatRange(min=0), default=0, help="Seconds for each reply.")
@click.option(
    "--failing",
    type=click.FloatRange(0, 1),
    default=0,
    help="The share of requests that meet a 429, a 5xx, a timeout, a cut or an HTML page.",
)
def command(root: Path, port: int, seed: int | None, latency: float, failing: float) -> None:
    """It speaks the wire formats of the model vendors and the literature services. A study needs
    it only to rehearse over a real connection: `base_url: simulated` works without it."""
    folder = StudyFolder(root)
    settings = read_settings(folder).simulator if folder.settings.exists() else SimulatorSettings()
    if seed is not None:
        settings = settings.model_copy(update={"seed": seed})

    def announce(url: str) -> None:
        say(f"Simulating at {url} with seed {settings.seed}. Ctrl-C stops it.")
        say(f'To use it, put this in study.yaml:  simulator: {{url: "{url}"}}')

    with suppress(KeyboardInterrupt):
        serve(settings, port, Faults(latency_s=latency, failing=failing), on_ready=announce)
