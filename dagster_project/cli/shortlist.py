"""`hypocast shortlist`."""

import textwrap
from collections import Counter
from dataclasses import replace
from pathlib import Path

import click

from assets.catalogue import PIPELINE
from dagster_project.cli.display import console, say, show_table
from dagster_project.cli.options import PATH, study_option
from dagster_project.cli.plan import show_plan
from dagster_project.cli.running import run_and_report
from hypocast.errors import InputError
from hypocast.ledger.scratch import ScratchRecords
from hypocast.pipeline.planning import make_plan
from hypocast.pipeline.preflight import refuse_unready
from hypocast.pipeline.scheduling import Target
from hypocast.pipeline.survey import Survey
from hypocast.selection.lists import SELECTION_LISTS
from hypocast.shortlist.adding import add_shortlist
from hypocast.shortlist.ranking import FATES, Shortlist, rank
from hypocast.shortlist.reading import read_lab_file
from hypocast.shortlist.writing import check_destination, write_shortlist
from hypocast.study.study import Study, open_study

_MOST_SHOWN = 20


@click.command("shortlist")
@click.argument("file", type=PATH)
@study_option
@click.option("--name", metavar="COHORT", help="The cohort's name. Default: the file's.")
@click.option(
    "--out",
    type=PATH,
    metavar="TABLE",
    help="A .csv or .xlsx file. Default: reports/shortlists/COHORT.csv in the study.",
)
@click.option("--plan", "only_plan", is_flag=True, help="Show the cost. Calls and adds nothing.")
@click.option(
    "--column",
    "columns",
    metavar="FIELD=HEADER",
    multiple=True,
    help="The column that holds question, background or hypothesis. Repeatable.",
)
@click.option("--sheet", metavar="NAME", help="The worksheet of an xlsx file.")
@click.option("--question", metavar="TEXT", help="The question of every row that gives none.")
def command(
    file: Path,
    root: Path,
    name: str | None,
    out: Path | None,
    only_plan: bool,
    columns: tuple[str, ...],
    sheet: str | None,
    question: str | None,
) -> None:
    """FILE is CSV, xlsx or JSON Lines, with `question` and optionally `background` and
    `hypothesis`. The generators propose hypotheses for a question that has none. The same file
    again costs nothing."""
    lab_file = read_lab_file(file, columns=_mapping(columns), sheet=sheet, question=question)
    with open_study(root) as study:
        # All that can be refused is tried on records that keep nothing.
        trial = replace(study, records=ScratchRecords(study.ledger.database))
        cohort = add_shortlist(trial, lab_file, name)
        if cohort in study.cohorts:
            say(f"The study has these texts already, as cohort {cohort}.", stderr=True)
        target = Target((cohort,), (SELECTION_LISTS.name,))
        if only_plan:
            _show_cost(trial, target)
            return
        out = out or study.folder.reports / "shortlists" / f"{cohort}.csv"
        check_destination(out, lab_file)
        refuse_unready(PIPELINE, trial, target)
        cohort = add_shortlist(study, lab_file, name)
        study = study.anew()
        run_and_report(study, replace(target, cohorts=(cohort,)))
        shortlist = rank(Survey(PIPELINE, study), cohort, lab_file)
    write_shortlist(shortlist, out)
    _show(shortlist, out)


def _mapping(columns: tuple[str, ...]) -> dict[str, str]:
    mapping = {}
    for each in columns:
        field, _, header = map(str.strip, each.partition("="))
        if not header or field in mapping:
            raise InputError(
                f"Cannot use --column {each}. Give each field once, as in --column question=Topic."
            )
        mapping[field] = header
    return mapping


def _show_cost(study: Study, target: Target) -> None:
    with console(stderr=True).status("Rehearsing"):
        plan = make_plan(PIPELINE, study, target)
    if not plan.partitions:
        say("Every vote is stored already: no new calls.")
        return
    show_plan(study, plan)
    if plan.new_calls:
        say("That supposes a survivor in every set. Each set that the gate empties costs less.")


def _show(shortlist: Shortlist, out: Path) -> None:
    if shortlist.simulated:
        say("SIMULATED: the votes are invented, and say nothing about these hypotheses.", "bold")
    selected = [row for row in shortlist.rows if row.fate == "selected"]
    if selected:
        show_table(
            ("Shortlisted", "Question", "From"),
            (
                (_brief(row.hypothesis.text, 110), _brief(row.entry.question, 60), row.proposed_by)
                for row in selected[:_MOST_SHOWN]
                if row.hypothesis
            ),
        )
        say(f"And {len(selected) - _MOST_SHOWN} more.\n" if len(selected) > _MOST_SHOWN else "")
    counts = Counter(row.fate for row in shortlist.rows)
    parts = (f"{counts[f]} {words}" for f, words in FATES.items() if counts[f] or f == "selected")
    say(f"Of {len(shortlist.rows)} rows: {', '.join(parts)}.", "bold")
    say(f"Rule: {shortlist.rule.rule.describe()}.")
    for statement in shortlist.record.statements:
        say(statement)
    if shortlist.record.measurements:
        say("Those figures are of models' hypotheses about papers. Yours may fare otherwise.")
    say(f"\nEvery vote is in {out}")
    if selected:
        say(f"To follow the list in new papers: hypocast register --cohort {shortlist.cohort}")


def _brief(text: str, width: int) -> str:
    lines = textwrap.wrap(text, width)
    return lines[0] + (" …" if len(lines) > 1 else "")
