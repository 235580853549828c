"""Carries out requests for a run through the daemon's queue, one Dagster run for each partition."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

import dagster as dg

from assets.catalogue import PIPELINE
from assets.partitions import keys_by_dimension, partition_key
from assets.processes import ENDED_TAG
from hypocast.errors import InputError
from hypocast.pipeline.querying import write_views
from hypocast.pipeline.requests import close_request, open_requests
from hypocast.pipeline.scheduling import Schedule, Target, state_of_inputs
from hypocast.pipeline.steps import Node
from hypocast.pipeline.survey import Survey
from hypocast.study.ledger_home import read_move
from resources.study import StudyResource
from sensors.housekeeping import close_abandoned_runs
from sensors.lost_runs import close_lost_runs

SENSOR_NAME = "requested_runs"
REQUEST_TAG, NODE_TAG, INPUTS_TAG = "hypocast/request", "hypocast/partition", "hypocast/inputs"

# A run that dies with its worker is launched again, but one that kills its workers is let go.
_MOST_DEATHS = 3
_STOPPABLE = [dg.DagsterRunStatus.QUEUED, dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED]


def requested_runs_sensor(jobs: list[Any]) -> dg.SensorDefinition:
    @dg.sensor(
        name=SENSOR_NAME,
        jobs=jobs,
        minimum_interval_seconds=3,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def requested_runs(
        context: dg.SensorEvaluationContext, study: StudyResource
    ) -> Iterator[dg.RunRequest | dg.SkipReason]:
        """Launches, in order, what a job, a schedule or `hypocast run --queue` has asked for."""
        with study.open() as opened:
            if read_move(opened.folder):
                # While the broker is away this fails the tick, so that requests wait for it.
                close_lost_runs(context.instance, opened.ledger)
            requests = open_requests(opened.records)
            _stop_withdrawn(context.instance, requests)
            if not requests:
                yield dg.SkipReason("No run is asked for.")
                return
            close_abandoned_runs(context.instance)
            # One at a time, so that no partition is launched for two requests at once.
            number = min(requests)
            yield from _next_runs(
                context.instance, Survey(PIPELINE, opened), number, requests[number]
            )

    return requested_runs


def runs_of_request(instance: dg.DagsterInstance, number: int) -> list[dg.DagsterRun]:
    """The oldest first."""
    return list(instance.get_runs(dg.RunsFilter(tags={REQUEST_TAG: str(number)}), ascending=True))


def _stop_withdrawn(instance: dg.DagsterInstance, standing: Collection[int]) -> None:
    for run in instance.get_runs(dg.RunsFilter(statuses=_STOPPABLE)):
        if REQUEST_TAG not in run.tags or int(run.tags[REQUEST_TAG]) in standing:
            continue
        if run.status == dg.DagsterRunStatus.STARTED:
            instance.run_launcher.terminate(run.run_id)
        else:
            instance.report_run_canceled(run, "Its request was withdrawn.")


def _next_runs(
    instance: dg.DagsterInstance, survey: Survey, number: int, target: Target
) -> Iterator[dg.RunRequest | dg.SkipReason]:
    runs = runs_of_request(instance, number)
    schedule, running = _schedule_so_far(survey, target, runs)
    try:
        ready = schedule.ready(survey, running)
    except InputError as error:
        close_request(survey.study.records, number)
        raise dg.Failure(f"A request for a run was dropped: {error}") from None
    for dimension, keys in keys_by_dimension(ready).items():
        instance.add_dynamic_partitions(dimension, keys)
    launches = Counter(run.tags[NODE_TAG] for run in runs)
    for node in ready:
        yield dg.RunRequest(
            run_key=f"{number} {node} {launches[str(node)]}",
            job_name=node.step.job_name,
            partition_key=partition_key(node),
            run_config={"loggers": {"console": {"config": {"log_level": "WARNING"}}}},
            tags={
                REQUEST_TAG: str(number),
                NODE_TAG: str(node),
                INPUTS_TAG: state_of_inputs(survey, node),
            },
        )
    if not ready and not running:
        write_views(survey)
        close_request(survey.study.records, number)
    if not ready:
        yield dg.SkipReason(
            f"Waiting for {len(running)} runs." if running else "The run has ended."
        )


def _schedule_so_far(
    survey: Survey, target: Target, runs: list[dg.DagsterRun]
) -> tuple[Schedule, set[Node]]:
    nodes = {str(node): node for node in survey.nodes}
    schedule, running, deaths = Schedule(target), set(), Counter[Node]()
    for run in runs:
        if (node := nodes.get(run.tags[NODE_TAG])) is None:
            continue
        if not run.is_finished:
            running.add(node)
            continue
        died = run.status == dg.DagsterRunStatus.FAILURE and ENDED_TAG not in run.tags
        deaths[node] += died
        if not died or deaths[node] >= _MOST_DEATHS:
            schedule.tried(node, run.tags[INPUTS_TAG])
    return schedule, running
