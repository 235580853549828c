"""`hypocast import`."""

from pathlib import Path

import click

from assets.catalogue import PIPELINE
from dagster_project.cli.display import console, say
from dagster_project.cli.headline import show_headline
from dagster_project.cli.options import PATH, study_option
from dagster_project.cli.plan import show_plan
from dagster_project.cli.running import run_and_report
from hypocast.exchange.importing import Imported, import_results
from hypocast.pipeline.planning import make_plan
from hypocast.pipeline.scheduling import Target
from hypocast.statistics.estimate import STATISTICS
from hypocast.storage.partitions import Partition
from hypocast.study.cohorts import backfill_choice, choose_backfill
from hypocast.study.study import Study, open_study


@click.command("import")
@click.argument("folder", type=PATH)
@study_option
@click.option("--name", metavar="COHORT", help="Default: the name that it had, or the folder's.")
@click.option(
    "--backfill/--no-backfill",
    default=None,
    help="Whether later runs add this study's models to the cohort, as they do by default. "
    "Import the folder again to change it.",
)
def command(folder: Path, root: Path, name: str | None, backfill: bool | None) -> None:
    """The folder needs its texts. Nothing is asked, and importing it twice adds nothing."""
    with open_study(root) as study:
        with console(stderr=True).status("Reading"):
            imported = import_results(study, folder, name)
        _announce(imported)
        cohort, earlier = imported.cohort, backfill_choice(study.records, imported.cohort)
        if earlier is None:
            # The cohort is still sealed, so this makes its tables as they came and asks no one.
            run_and_report(study.anew(), Target((cohort,)))
            show_headline(study.store.read(STATISTICS, Partition(cohort)))
        wanted = earlier is not False if backfill is None else backfill
        choose_backfill(study.records, cohort, wanted)
        if wanted:
            _show_backfill(study.anew(), cohort)
        else:
            say("This study's models stay out of the cohort. --backfill lets them in.")


def _announce(imported: Imported) -> None:
    results = imported.results
    if not imported.is_new:
        say(f"The study has these results already, as cohort {imported.cohort}. Nothing was added.")
        return
    say(
        f"Imported cohort {imported.cohort}: {len(results.tasks):,} tasks, "
        f"{len(results.hypotheses):,} hypotheses, {len(results.verdicts):,} verdicts, "
        f"{len(results.predictions):,} forecasts, {len(results.claims):,} claims and "
        f"{len(results.ideas):,} ideas."
    )
    if undated := sum(task.first_public is None for task in results.tasks):
        say(
            f"{undated} tasks have no `first_public`, so no check can show that they are new to "
            "any model, and a backfill asks about them all.",
            "yellow",
        )
    if unsigned := sum(not task.authors for task in results.tasks):
        say(
            f"{unsigned} tasks have no `authors`, so follow-up cannot flag evidence that comes "
            "from their own papers' authors.",
            "yellow",
        )


def _show_backfill(study: Study, cohort: str) -> None:
    with console(stderr=True).status("Rehearsing"):
        plan = make_plan(PIPELINE, study, Target((cohort,)))
    if all(each.new_calls == 0 for each in plan.partitions):
        if plan.partitions:
            run_and_report(study, Target((cohort,)))
        say("This study's models have nothing to add: `hypocast run` would make no call for it.")
        return
    say("Nothing was asked. The next `hypocast run` would add this study's models to the cohort:\n")
    show_plan(study, plan)
    say("To keep the cohort as it came, repeat this command with --no-backfill.")
