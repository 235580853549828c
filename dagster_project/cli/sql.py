"""`hypocast sql`."""

import sys
from pathlib import Path

import click

from assets.catalogue import PIPELINE
from dagster_project.cli.display import say, show_table
from dagster_project.cli.options import study_option
from hypocast.files.spreadsheets import print_csv
from hypocast.pipeline.querying import query, tables_named
from hypocast.pipeline.survey import Survey
from hypocast.study.study import open_study

_MOST_ROWS_SHOWN = 200


@click.command("sql")
@click.argument("sql", metavar="QUERY")
@study_option
def command(sql: str, root: Path) -> None:
    """Each asset is a table with a `cohort` column, and model calls are the table `calls`. The
    dialect is DuckDB's. Prints CSV when piped."""
    with open_study(root) as study:
        survey = Survey(PIPELINE, study)
        header, rows = query(survey, sql)
        if not sys.stdout.isatty():
            print_csv(sys.stdout, header, rows)
            return
        show_table(header, rows[:_MOST_ROWS_SHOWN])
        if len(rows) > _MOST_ROWS_SHOWN:
            say(f"{_MOST_ROWS_SHOWN} of {len(rows):,} rows. Pipe the output to get them all.")
        for step in dict.fromkeys(PIPELINE.maker(each.name) for each in tables_named(survey, sql)):
            if behind := [node for node in survey.nodes_of(step) if not survey.is_fresh(node)]:
                say(f"{behind[0]} is {survey.standing(behind[0]).state}.", "yellow", stderr=True)
