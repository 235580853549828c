"""`hypocast export`."""

from pathlib import Path

import click

from assets.catalogue import PIPELINE
from dagster_project.cli.display import console, say
from dagster_project.cli.options import PATH, chosen_cohort, cohort_option, study_option
from hypocast.exchange.checksums import CHECKSUMS_FILE
from hypocast.exchange.exporting import export_cohort
from hypocast.study.study import open_study


@click.command("export")
@study_option
@cohort_option
@click.option("--out", type=PATH, metavar="DIR", required=True, help="A new or empty folder.")
@click.option("--calls", is_flag=True, help="Add each model call's request and raw reply.")
@click.option("--abstracts", is_flag=True, help="Add publishers' text, also inside the calls.")
def command(root: Path, cohort: str | None, out: Path, calls: bool, abstracts: bool) -> None:
    """The cohort must be up to date. Keys and addresses are never written."""
    with open_study(root) as study:
        chosen = chosen_cohort(study, cohort)
        with console(stderr=True).status("Exporting"):
            exported = export_cohort(PIPELINE, study, chosen, out, calls=calls, abstracts=abstracts)
        simulated = " (simulated)" if study.is_simulated(chosen) else ""
    say(f"Exported cohort {chosen.name}{simulated} to {out}: {exported.files} files.")
    say(f"SHA-256 of {CHECKSUMS_FILE}, to publish with it: {exported.checksum}")
    if abstracts:
        say("It holds publishers' text. Check that you may share it.", "yellow")
