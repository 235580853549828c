"""`hypocast demo`."""

from collections import Counter
from pathlib import Path

import click

from assets.catalogue import PIPELINE
from dagster_project.cli.demo_follow_up import BEFORE_FOLLOW_UP, open_first_round, show_follow_up
from dagster_project.cli.display import say
from dagster_project.cli.headline import show_headline
from dagster_project.cli.options import PATH
from dagster_project.cli.running import run_and_report
from hypocast.cohort.tables import COHORT_LOG
from hypocast.follow_up.rounds import round_names
from hypocast.pipeline.scheduling import Target
from hypocast.statistics.estimate import STATISTICS
from hypocast.storage.partitions import Partition
from hypocast.study.creating import DEMO_FOLDER, create_demo
from hypocast.study.study import Study, open_study


@click.command("demo")
@click.argument("folder", metavar="[DIR]", type=PATH, required=False)
@click.option("--study", "root", type=PATH, metavar="DIR", help="The same as DIR.")
@click.option("--tasks", type=click.IntRange(1, 5000), help="Tasks in the cohort.  [default: 50]")
@click.option("--seed", type=click.IntRange(min=0), help="Another seed is another world.")
def command(folder: Path | None, root: Path | None, tasks: int | None, seed: int | None) -> None:
    """It needs no key and no network. DIR is `demo-study` by default."""
    root = folder or root or DEMO_FOLDER
    create_demo(root, tasks, seed)
    with open_study(root) as study:
        cohort = next(iter(study.cohorts))
        if not round_names(study.records):
            run_and_report(study, BEFORE_FOLLOW_UP)
            open_first_round(study, cohort)
        run_and_report(study, Target())
        say()
        show_headline(study.store.read(STATISTICS, Partition(cohort)))
        _show_guards(study, cohort)
        show_follow_up(study)
        for step in PIPELINE.steps:
            stamp = study.store.stamp(step.outputs[0], Partition(cohort))
            for name in stamp.files if stamp else ():
                if name.endswith(".html"):
                    say(f"Report: {study.folder.root / name}")
    say(f"Lineage and checks: hypocast ui --study {root}")


def _show_guards(study: Study, cohort: str) -> None:
    log = study.store.read(COHORT_LOG, Partition(cohort))
    excluded = Counter(entry.reason for entry in log if entry.status == "excluded")
    replies = Counter[str](
        call.status for call in study.ledger.calls.rows() if call.status != "answer"
    )
    for lead, counts in (("Papers kept out", excluded), ("Replies not taken as answers", replies)):
        parts = (f"{count} {name.replace('_', ' ')}" for name, count in counts.most_common())
        say(f"{lead}: {', '.join(parts) or 'none'}.")
