"""`hypocast init`."""

from pathlib import Path

import click

from dagster_project.cli.display import say
from dagster_project.cli.options import PATH, study_option
from hypocast.study.creating import PRESETS, create_study

_NEXT = {
    "preprint": "Set the dates, prices and budget in it, and your keys in .env beside it. Then run "
    "`hypocast doctor` and `hypocast plan` there.",
    "local": "Name your model's address and your papers in it. Then run `hypocast doctor` there.",
    "demo": "It is simulated and needs no key. Run `hypocast run` there.",
}


@click.command("init")
@click.argument("folder", metavar="[DIR]", type=PATH, required=False)
@study_option
@click.option("--preset", type=click.Choice(PRESETS), default="preprint", show_default=True)
def command(folder: Path | None, root: Path, preset: str) -> None:
    """`preprint` is the published design on live services, `local` uses one model on this machine,
    and `demo` is simulated."""
    say(f"Wrote {create_study(folder or root, preset)}. {_NEXT[preset]}")
