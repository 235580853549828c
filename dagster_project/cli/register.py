"""`hypocast register`."""

from pathlib import Path

import click

from assets.catalogue import PIPELINE
from dagster_project.cli.display import say
from dagster_project.cli.options import chosen_cohort, cohort_option, study_option
from dagster_project.cli.running import run_and_report
from hypocast.follow_up import registry
from hypocast.follow_up.listing import Choice, propose
from hypocast.follow_up.registering import public_file, summary
from hypocast.follow_up.tables import REGISTRY
from hypocast.pipeline.scheduling import Target
from hypocast.pipeline.survey import Survey
from hypocast.study.cohorts import Cohort
from hypocast.study.study import Study, open_study


@click.command("register")
@study_option
@cohort_option
@click.option(
    "--rule", metavar="NAME", help="The rule whose list is frozen. Default: the main one."
)
@click.option(
    "--generator",
    "generators",
    metavar="NAME",
    multiple=True,
    help="Only its hypotheses. Repeatable.",
)
@click.option(
    "--method", "methods", metavar="NAME", multiple=True, help="Only this method. Repeatable."
)
def command(
    root: Path,
    cohort: str | None,
    rule: str | None,
    generators: tuple[str, ...],
    methods: tuple[str, ...],
) -> None:
    """A random sample of rejected hypotheses from the same tasks is frozen with it. One model call
    for each hypothesis writes its criteria and search terms. This cannot be undone: set the period
    under `follow_up` in study.yaml first."""
    with open_study(root) as study:
        chosen = chosen_cohort(study, cohort)
        if not register(study, chosen, Choice(rule, generators, methods)):
            say("This list is registered already. Nothing was added.")
        entries = registry.read(study.records)
        own = [each for each in entries if each.cohort == chosen.name]
        say(f"{chosen.name}: {summary(own)}")
        say(f"Entries: {study.folder.root / public_file(chosen.name)}")
        say(f"Digest: {entries[-1].entry_hash}")
        say("Publish the digest where its date can be seen. `hypocast follow` looks for papers.")


def register(study: Study, cohort: Cohort, choice: Choice) -> int:
    """Gives the number of new entries."""
    added = propose(Survey(PIPELINE, study), cohort, choice)
    run_and_report(study, Target((cohort.name,), (REGISTRY.name,)))
    return added
