"""Turns each step into Dagster assets with their checks."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from assets.metadata import column_schema, materialization
from assets.partitions import mapping, partition_from_key, partitions_of
from assets.processes import ENDED_TAG, PROCESS_TAG, this_process
from assets.staleness import settings_asset
from hypocast.errors import HypocastError
from hypocast.pipeline.connections import Connections
from hypocast.pipeline.executing import Ending, execute
from hypocast.pipeline.steps import Node, Pipeline, Step
from hypocast.pipeline.survey import Survey
from hypocast.storage.attempts import CheckRecord
from resources.outside import LiteratureResource, ModelsResource
from resources.study import StudyResource

Results = Iterator[dg.MaterializeResult[Any] | dg.AssetCheckResult]


def build_assets(pipeline: Pipeline, step: Step) -> dg.AssetsDefinition:
    partitions = partitions_of(step.scope)
    deps = [
        dg.AssetDep(name, partition_mapping=mapping(step.scope, pipeline.maker(name).scope))
        for name in (need.table.name for need in step.needs)
    ]
    deps += [dg.AssetDep(settings)] if (settings := settings_asset(step)) else []

    @dg.multi_asset(
        name=step.name,
        specs=[
            dg.AssetSpec(
                table.name,
                deps=deps,
                description=table.description,
                group_name=step.group,
                kinds={"duckdb"},
                partitions_def=partitions,
                metadata={"dagster/column_schema": column_schema(table)},
                skippable=True,
            )
            for table in step.outputs
        ],
        check_specs=[
            dg.AssetCheckSpec(
                check.name,
                asset=check.table.name,
                description=check.description,
                blocking=check.blocking,
                partitions_def=partitions,
            )
            for check in step.checks
        ],
        # A step always makes all its tables. This lets the UI launch it from any one of them.
        can_subset=True,
    )
    def make(
        context: dg.AssetExecutionContext,
        study: StudyResource,
        models: ModelsResource,
        literature: LiteratureResource,
    ) -> Results:
        context.instance.add_run_tags(context.run.run_id, {PROCESS_TAG: this_process()})
        if not context.selected_asset_keys:
            # Running the step for its checks alone could spend money that nobody asked to spend.
            raise dg.Failure("Checks run when their asset is materialized.", allow_retries=False)
        key = context.partition_key if partitions else None
        node = Node(step, partition_from_key(step.scope, key))
        try:
            with study.open() as opened:
                applies = node in Survey(pipeline, opened).nodes_of(step)
                connections = Connections(models.open, literature.open)
                ending = execute(pipeline, opened, node, connections) if applies else None
        except HypocastError as error:
            raise dg.Failure(str(error), allow_retries=False) from None
        finally:
            context.instance.add_run_tags(context.run.run_id, {ENDED_TAG: "true"})
        yield from _report(context, step, ending) if ending else _report_nothing(context, node)

    return make


def _report(context: dg.AssetExecutionContext, step: Step, ending: Ending) -> Results:
    for table in step.outputs:
        if ending.stamps and dg.AssetKey(table.name) in context.selected_asset_keys:
            yield dg.MaterializeResult(
                asset_key=table.name,
                metadata=materialization(table, ending, first=table is step.outputs[0]),
                data_version=dg.DataVersion(ending.stamps[table.name].content),
            )
    for check in ending.attempt.checks:
        key = dg.AssetCheckKey(dg.AssetKey(check.table), check.name)
        if key in context.selected_asset_check_keys:
            yield check_result(check)
    if ending.attempt.ended != "published":
        raise dg.Failure(ending.attempt.message, allow_retries=False)


def _report_nothing(context: dg.AssetExecutionContext, node: Node) -> Results:
    """Dagster offers every cohort with every model, and a backfill must get past those unused."""
    note = f"{node} is not part of this study, so nothing was made."
    for asset in context.selected_asset_keys:
        yield dg.MaterializeResult(asset_key=asset, metadata={"headline": note})
    for key in context.selected_asset_check_keys:
        yield check_result(CheckRecord(key.asset_key.to_user_string(), key.name, "passed", note))


def check_result(check: CheckRecord) -> dg.AssetCheckResult:
    stops = check.status in ("failed", "passed")
    return dg.AssetCheckResult(
        asset_key=check.table,
        check_name=check.name,
        passed=check.status == "passed",
        severity=dg.AssetCheckSeverity.ERROR if stops else dg.AssetCheckSeverity.WARN,
        metadata={
            "status": check.status.replace("_", " "),
            "finding": dg.MetadataValue.text(check.message),
        },
    )
