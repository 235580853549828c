"""One job for each step. A run makes one partition, so that its checks carry that partition."""

import warnings
from functools import cache

import dagster as dg

from assets.catalogue import PIPELINE
from assets.factory import build_assets
from assets.staleness import settings_asset
from hypocast.pipeline.steps import Pipeline
from resources.defaults import default_resources


def asset_definitions(pipeline: Pipeline = PIPELINE) -> dg.Definitions:
    # Partitioned checks and mappings are marked as previews, which is why Dagster is pinned.
    for category in (dg.PreviewWarning, dg.BetaWarning):
        warnings.filterwarnings("ignore", category=category)
    return dg.Definitions(
        assets=[
            *(build_assets(pipeline, step) for step in pipeline.steps),
            *filter(None, map(settings_asset, pipeline.steps)),
        ],
        jobs=[
            dg.define_asset_job(
                step.job_name, dg.AssetSelection.assets(*(table.name for table in step.outputs))
            )
            for step in pipeline.steps
        ],
        resources=default_resources(),
        # Steps wait on the network, and a process of its own would cost each one seconds.
        executor=dg.in_process_executor,
    )


@cache
def step_jobs() -> dict[str, dg.JobDefinition]:
    definitions = asset_definitions()
    return {step.name: definitions.resolve_job_def(step.job_name) for step in PIPELINE.steps}
