"""Keeps Dagster's picture of a study true."""

import dagster as dg

from assets.partitions import keys_by_dimension
from assets.processes import PROCESS_TAG, has_ended
from hypocast.pipeline.survey import Survey

_UNDER_WAY = [
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]


def register_partitions(instance: dg.DagsterInstance, survey: Survey) -> None:
    for dimension, keys in keys_by_dimension(survey.nodes).items():
        instance.add_dynamic_partitions(dimension, keys)


def close_abandoned_runs(instance: dg.DagsterInstance) -> None:
    for run in instance.get_runs(dg.RunsFilter(statuses=_UNDER_WAY)):
        if PROCESS_TAG in run.tags and has_ended(run.tags[PROCESS_TAG]):
            instance.report_run_failed(run, "Its process ended. What had returned is stored.")
