"""`hypocast demo`."""

from pathlib import Path

import click

from assets.catalogue import PIPELINE
from dagster_project.cli.display import say
from dagster_project.cli.headline import show_headline
from dagster_project.cli.options import PATH
from dagster_project.cli.running import run_and_report
from hypocast.pipeline.scheduling import Target
from hypocast.statistics.estimate import STATISTICS
from hypocast.storage.partitions import Partition
from hypocast.study.creating import DEMO_FOLDER, create_demo
from hypocast.study.study import open_study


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
        run_and_report(study, Target())
        cohort = next(iter(study.cohorts))
        say()
        show_headline(study.store.read(STATISTICS, Partition(cohort)))
        for step in PIPELINE.steps:
            stamp = study.store.stamp(step.outputs[0], Partition(cohort))
            for name in stamp.files if stamp else ():
                if name.endswith(".html"):
                    say(f"Report: {study.folder.root / name}")
    say(f"Lineage and checks: hypocast ui --study {root}")
