"""Carries out requests for a run through the daemon's queue, one Dagster run for each partition."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import dagster as dg

from assets.catalogue import PIPELINE
from assets.partitions import keys_by_dimension, partition_key
from assets.processes import ENDED_TAG
from hypocast.errors import InputError
from hypocast.pipeline.requests import close_request, open_requests
from hypocast.pipeline.scheduling import Schedule, Target, state_of_inputs
from hypocast.pipeline.steps import Node
from hypocast.pipeline.survey import Survey
from resources.study import StudyResource
from sensors.housekeeping import close_abandoned_runs

REQUEST_TAG, NODE_TAG, INPUTS_TAG = "hypocast/request", "hypocast/partition", "hypocast/inputs"

# A run that dies with its worker is launched again, but one that kills its workers is let go.
_MOST_DEATHS = 3


def requested_runs_sensor(jobs: list[Any]) -> dg.SensorDefinition:
    @dg.sensor(jobs=jobs, minimum_interval_seconds=5, default_status=dg.DefaultSensorStatus.RUNNING)
    def requested_runs(
        context: dg.SensorEvaluationContext, study: StudyResource
    ) -> Iterator[dg.RunRequest | dg.SkipReason]:
        """Launches, in order, what a job, a schedule or `hypocast run --queue` has asked for."""
        with study.open() as opened:
            requests = open_requests(opened.records)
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


def _next_runs(
    instance: dg.DagsterInstance, survey: Survey, number: int, target: Target
) -> Iterator[dg.RunRequest | dg.SkipReason]:
    runs = instance.get_runs(dg.RunsFilter(tags={REQUEST_TAG: str(number)}), ascending=True)
    schedule, running = _schedule_so_far(survey, target, list(runs))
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
            tags={
                REQUEST_TAG: str(number),
                NODE_TAG: str(node),
                INPUTS_TAG: state_of_inputs(survey, node),
            },
        )
    if not ready and not running:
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
