"""Jobs on the whole study. Each leaves a request, which the sensor `requested_runs` carries out."""

import dagster as dg

from assets.catalogue import PIPELINE
from hypocast.cohort.rounds import open_recheck
from hypocast.errors import HypocastError
from hypocast.pipeline.preflight import refuse_unready
from hypocast.pipeline.requests import request_run
from hypocast.pipeline.scheduling import Target
from hypocast.pipeline.survey import Survey
from hypocast.study.monthly import add_monthly_cohort
from hypocast.study.study import Study
from resources.study import StudyResource


class Wanted(dg.Config):
    """Empty lists mean everything."""

    cohorts: list[str] = []
    until: list[str] = []


def _request(context: dg.OpExecutionContext, study: Study, target: Target) -> None:
    try:
        survey = Survey(PIPELINE, study)
        behind = sum(not survey.is_fresh(node) for node in target.nodes(survey))
        refuse_unready(PIPELINE, study, target)
    except HypocastError as error:
        raise dg.Failure(str(error), allow_retries=False) from None
    request_run(study.records, target)
    context.log.info(f"{behind} partitions to make. The sensor `requested_runs` launches them.")


@dg.op
def request_what_is_due(
    context: dg.OpExecutionContext, config: Wanted, study: StudyResource
) -> None:
    with study.open() as opened:
        _request(context, opened, Target(tuple(config.cohorts), tuple(config.until)))


@dg.op
def request_recheck(context: dg.OpExecutionContext, config: Wanted, study: StudyResource) -> None:
    with study.open() as opened:
        names = [name for name in opened.paper_cohorts() if name in (config.cohorts or [name])]
        # A cohort that a person has yet to run, or is still reading, is not paid for by a recheck.
        survey = Survey(PIPELINE, opened)
        made = {node for node in survey.nodes if survey.stamp(node)}
        for name in names:
            steps = {node.step.name for node in made if node.partition.cohort == name}
            if "tasks" in steps:
                open_recheck(opened.records, name, opened.today)
                until = tuple(config.until) or (() if "statistics" in steps else ("tasks",))
                _request(context, opened, Target((name,), until))


@dg.op
def request_monthly_cohort(context: dg.OpExecutionContext, study: StudyResource) -> None:
    with study.open() as opened:
        if name := add_monthly_cohort(opened):
            context.log.info(f"Added cohort {name}.")
            _request(context, opened.anew(), Target())
        else:
            context.log.info("No cohort is due. `monthly` in study.yaml sets when one is.")


@dg.job
def run_study() -> None:
    """Makes what is missing or stale, as `hypocast run` does."""
    request_what_is_due()


@dg.job
def recheck_cohorts() -> None:
    """Looks again for early preprints and retractions, and replaces the tasks that fall."""
    request_recheck()


@dg.job
def monthly_cohort() -> None:
    """Adds last month's cohort, and runs the study."""
    request_monthly_cohort()
