"""Keeps Dagster's picture of a study true. None of it makes a call."""

from typing import Any

import dagster as dg

from assets.catalogue import PIPELINE
from assets.factory import check_result
from assets.partitions import keys_by_dimension, partition_key
from assets.processes import PROCESS_TAG, WORKER_TAG, has_ended
from assets.staleness import DATA_VERSION_TAG, observe_settings
from hypocast.pipeline.steps import Node, Step
from hypocast.pipeline.survey import Survey
from hypocast.study.study import Study
from resources.study import StudyResource

_SPEND_ASSET = "study_report"
_UNDER_WAY = [
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]


@dg.sensor(minimum_interval_seconds=30, default_status=dg.DefaultSensorStatus.RUNNING)
def study_changes(context: dg.SensorEvaluationContext, study: StudyResource) -> dg.SkipReason:
    """Registers the partitions of new cohorts and models, and marks changed settings."""
    with study.open() as opened:
        survey = Survey(PIPELINE, opened)
        tidy(context.instance, survey)
        behind = sum(not survey.is_fresh(node) for node in survey.nodes)
        return dg.SkipReason(f"{behind} of {len(survey.nodes)} partitions are not up to date.")


def tidy(instance: dg.DagsterInstance, survey: Survey) -> None:
    close_abandoned_runs(instance)
    for dimension, keys in keys_by_dimension(survey.nodes).items():
        instance.add_dynamic_partitions(dimension, keys)
    for node in survey.nodes:
        if survey.stamp(node):
            observe_settings(instance, survey.study, node)
    if not instance.get_runs_count(dg.RunsFilter(statuses=_UNDER_WAY)):
        for step in survey.pipeline.steps:
            _catch_up(instance, survey, step)
    _show_spend(instance, survey.study)


def close_abandoned_runs(instance: dg.DagsterInstance) -> None:
    for run in instance.get_runs(dg.RunsFilter(statuses=_UNDER_WAY)):
        local = PROCESS_TAG in run.tags and WORKER_TAG not in run.tags
        if local and has_ended(run.tags[PROCESS_TAG]):
            fail_unless_changed(instance, run, "Its process ended. What had returned is stored.")


def close_unstarted_runs(instance: dg.DagsterInstance) -> None:
    """For a daemon that starts on one machine: these died with the last one, before any step."""
    for run in instance.get_runs(dg.RunsFilter(statuses=_UNDER_WAY)):
        if PROCESS_TAG not in run.tags:
            fail_unless_changed(instance, run, "The daemon that launched it has stopped.")


def fail_unless_changed(instance: dg.DagsterInstance, seen: dg.DagsterRun, why: str) -> None:
    """A run may have ended, or a worker may have taken it, since it was seen."""
    run = instance.get_run_by_id(seen.run_id)
    if run and not run.is_finished and run.tags.get(WORKER_TAG) == seen.tags.get(WORKER_TAG):
        instance.report_run_failed(run, why)


def _catch_up(instance: dg.DagsterInstance, survey: Survey, step: Step) -> None:
    """Reports files that this instance never saw made: after a kill, or in a new instance."""
    asset = dg.AssetKey(step.outputs[-1].name)
    known: set[str | None] = set(instance.get_materialized_partitions(asset))
    if not step.scope.dimensions and instance.get_latest_materialization_event(asset):
        known.add(None)
    for node in survey.nodes_of(step):
        if partition_key(node) not in known and survey.stamp(node):
            _report_published(instance, survey.study, node)


def _report_published(instance: dg.DagsterInstance, study: Study, node: Node) -> None:
    key = partition_key(node)
    for table in node.step.outputs:
        if stamp := study.store.stamp(table, node.partition):
            instance.report_runless_asset_event(
                dg.AssetMaterialization(
                    table.name,
                    partition=key,
                    metadata={"headline": stamp.note, "dagster/row_count": stamp.rows},
                    tags={DATA_VERSION_TAG: stamp.content},
                )
            )
    last = study.attempts.last(node.step.name, node.partition)
    for check in last.checks if last else ():
        result = check_result(check)
        instance.report_runless_asset_event(
            dg.AssetCheckEvaluation(
                asset_key=dg.AssetKey(check.table),
                check_name=check.name,
                passed=result.passed,
                metadata=result.metadata,
                severity=result.severity,
                partition=key,
            )
        )


def _show_spend(instance: dg.DagsterInstance, study: Study) -> None:
    spend = study.ledger.calls.spend()
    calls = sum(each.calls for each in spend)
    shown = [
        record.asset_observation.metadata["calls"].value
        for record in instance.fetch_observations(dg.AssetKey(_SPEND_ASSET), limit=1).records
        if record.asset_observation and "calls" in record.asset_observation.metadata
    ]
    if spend and calls not in shown:
        metadata: dict[str, Any] = {
            "calls": dg.MetadataValue.int(calls),
            "spend, USD": dg.MetadataValue.float(float(sum(each.cost_usd or 0 for each in spend))),
            "spend by model and role": dg.MetadataValue.table(
                [dg.TableRecord(vars(each)) for each in spend],
                dg.TableSchema.from_name_type_dict(dict.fromkeys(vars(spend[0]), "")),
            ),
        }
        instance.report_runless_asset_event(dg.AssetObservation(_SPEND_ASSET, metadata=metadata))
