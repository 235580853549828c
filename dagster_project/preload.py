"""Imported once by the process that workers are forked from, so that no worker pays for it."""

import gc
import importlib

from checks.expectations import warm_up
from dagster_project.jobs import step_jobs

for _module in (
    "anthropic",
    "openai",
    "dagster_project.materializing",
    "hypocast.statistics.analyses",
):
    importlib.import_module(_module)
step_jobs()
warm_up()
# Or each worker's first collection would touch, and so copy, all that it inherited.
gc.freeze()
