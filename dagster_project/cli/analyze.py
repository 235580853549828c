"""`hypocast analyze`."""

from pathlib import Path

import click

from dagster_project.cli.display import say
from dagster_project.cli.headline import show_headline
from dagster_project.cli.options import PATH
from hypocast.report import render_report
from hypocast.report.layout import PAGE_FILE
from hypocast.report.saving import save_report
from hypocast.results import read_results
from hypocast.statistics.analyses import compute_statistics
from hypocast.statistics.estimate import SKIPPED
from hypocast.statistics.writing import write_statistics


@click.command("analyze")
@click.argument("folder", type=PATH)
@click.option("--out", type=PATH, metavar="DIR", required=True, help="Where to write.")
def command(folder: Path, out: Path) -> None:
    """It writes statistics.csv, report.html, tables/ and figures/, and needs no study and no
    model. Analyses whose files are absent are skipped and named."""
    results = read_results(folder)
    say(f"Analysing {len(results.hypotheses):,} hypotheses.", stderr=True)
    estimates = compute_statistics(results)
    files = render_report(results, estimates)
    write_statistics(estimates, out / "statistics.csv")
    save_report(files, out)
    show_headline(estimates)
    if skipped := [row for row in estimates if row.analysis == SKIPPED]:
        say("Skipped:")
        for row in skipped:
            say(f"  {row.subject}: {row.note}")
        say()
    say(f"Statistics: {out / 'statistics.csv'}")
    say(f"Report: {out / PAGE_FILE}")
