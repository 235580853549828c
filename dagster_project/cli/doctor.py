"""`hypocast doctor`."""

import asyncio
from pathlib import Path

import click

from dagster_project.cli.display import console, say
from dagster_project.cli.options import study_option
from hypocast.errors import InputError
from hypocast.study.health import examine_study
from hypocast.study.study import open_study


@click.command("doctor")
@study_option
def command(root: Path) -> None:
    """It checks keys, model ids, structured output and that tools are off."""
    with open_study(root) as study, console(stderr=True).status("Asking"):
        findings = asyncio.run(examine_study(study))
    for finding in findings:
        mark, style = ("✓", "") if finding.ok else ("✗", "red")
        say(f"{mark} {finding.subject}: {finding.message}", style)
    if problems := sum(not finding.ok for finding in findings):
        raise InputError(f"{problems} of {len(findings)} need fixing.")
    say("All is ready. `hypocast plan` shows what a run would cost.")
