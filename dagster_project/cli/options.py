"""Options that several commands share."""

from pathlib import Path

import click

from hypocast.errors import InputError
from hypocast.study.cohorts import Cohort
from hypocast.study.folder import STUDY_VARIABLE
from hypocast.study.study import Study

PATH = click.Path(path_type=Path)

study_option = click.option(
    "--study",
    "root",
    type=PATH,
    metavar="DIR",
    envvar=STUDY_VARIABLE,
    default=".",
    help=f"The study's folder. Default: {STUDY_VARIABLE}, then the current folder.",
)
cohort_option = click.option(
    "--cohort", metavar="NAME", help="The cohort. Needed if the study has several."
)
cohorts_option = click.option(
    "--cohort", "cohorts", metavar="NAME", multiple=True, help="Only this cohort. Repeatable."
)
until_option = click.option(
    "--until", metavar="ASSET", multiple=True, help="Only this asset and what it needs. Repeatable."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def chosen_cohort(study: Study, name: str | None) -> Cohort:
    """The cohort named, or the only one that has answer keys, or the only one."""
    if name:
        return study.cohort(name)
    cohorts = list(study.cohorts.values())
    candidates = [cohort for cohort in cohorts if cohort.has_answer_keys] or cohorts
    if len(candidates) != 1:
        known = ", ".join(study.cohorts) or "the study has none yet"
        raise InputError(f"Name a cohort with --cohort: {known}.")
    return candidates[0]
