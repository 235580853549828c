"""`hypocast verify`."""

from pathlib import Path

import click

from dagster_project.cli.display import say
from dagster_project.cli.options import PATH, study_option
from hypocast.errors import InputError
from hypocast.follow_up.verifying import verify_registry
from hypocast.study.study import open_study


@click.command("verify")
@click.argument("folder", metavar="[DIR]", type=PATH, required=False)
@study_option
@click.option("--digest", help="A digest that was published at registration.")
def command(folder: Path | None, root: Path, digest: str | None) -> None:
    """With DIR, an export is checked against its checksums. Without, the study's registry is
    checked entry by entry, and against its table and file. Only --digest shows that the whole
    chain was not written anew."""
    if folder is None:
        with open_study(root) as study:
            say(verify_registry(study, digest))
    elif digest:
        raise InputError("--digest checks a study's registry. Name the study with --study DIR.")
    else:
        from hypocast.exchange.checksums import verify_export

        say(f"All {verify_export(folder)} files are as they were exported.")
