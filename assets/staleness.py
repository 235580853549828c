"""Showing a changed setting in the Dagster UI, which knows only of changed inputs.

Each step that calls models has an external asset that stands for its settings. A new data version
observed there marks the same partition of the step as stale.
"""

import dagster as dg

from assets.partitions import partition_key, partitions_of
from hypocast.digests import digest
from hypocast.errors import HypocastError
from hypocast.pipeline.steps import Node, Step
from hypocast.study.study import Study

DATA_VERSION_TAG = "dagster/data_version"


def settings_asset(step: Step) -> dg.AssetSpec | None:
    if not step.pays:
        return None
    return dg.AssetSpec(
        f"{step.name}_settings",
        description=f"The models, prompts and lines of study.yaml that `{step.name}` is made from.",
        group_name=step.group,
        kinds={"yaml"},
        partitions_def=partitions_of(step.scope),
    )


def observe_settings(instance: dg.DagsterInstance, study: Study, node: Node) -> None:
    """Reports the partition's settings if they are not the ones last reported."""
    if (spec := settings_asset(node.step)) is None:
        return
    try:
        settings = node.step.settings(study, node.partition)
    except HypocastError:
        return
    key, version = partition_key(node), digest(settings)[:16]
    wanted = dg.AssetRecordsFilter(spec.key, asset_partitions=[key] if key else None)
    for record in instance.fetch_observations(wanted, limit=1).records:
        if record.asset_observation and record.asset_observation.data_version == version:
            return
    parts = {name: digest(value)[:8] for name, value in settings.items()}
    instance.report_runless_asset_event(
        dg.AssetObservation(
            spec.key, partition=key, metadata=parts, tags={DATA_VERSION_TAG: version}
        )
    )
