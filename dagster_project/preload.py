"""Imported once by the process that workers are forked from, so that no worker pays for it."""

import gc
import importlib

import dagster as dg

from checks.expectations import warm_up
from dagster_project.jobs import step_jobs

for _module in (
    "anthropic.resources",
    "openai.resources",
    "dagster_project.materializing",
    "hypocast.simulator.service",
    "hypocast.statistics.analyses",
):
    importlib.import_module(_module)
step_jobs()
warm_up()


@dg.asset
def _nothing() -> dg.MaterializeResult[None]:
    return dg.MaterializeResult()


# Dagster imports its storage and execution code only when a run first needs it.
dg.materialize([_nothing], run_config={"loggers": {"console": {"config": {"log_level": "ERROR"}}}})
# Or each worker's first collection would touch, and so copy, all that it inherited.
gc.freeze()
