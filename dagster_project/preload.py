"""Imported once by the process that workers are forked from, so that no worker pays for it."""

import gc
import importlib

_SLOW_IMPORTS = (
    "anthropic.resources",
    "openai.resources",
    "dagster_project.materializing",
    "hypocast.models.sender",
    "hypocast.simulator.literature.services",
    "hypocast.statistics.analyses",
)


def _warm_up() -> None:
    import dagster as dg

    from checks.expectations import warm_up
    from dagster_project.jobs import step_jobs

    for module in _SLOW_IMPORTS:
        importlib.import_module(module)
    step_jobs()
    warm_up()

    @dg.asset
    def nothing() -> None: ...

    # Dagster imports its storage and execution code only when a run first needs it.
    quiet = {"loggers": {"console": {"config": {"log_level": "ERROR"}}}}
    dg.materialize([nothing], run_config=quiet)


# Imports make many objects and no garbage. Collecting meanwhile would slow them, and collecting
# them in a worker would touch, and so copy, all that it inherited.
gc.disable()
_warm_up()
gc.freeze()
gc.enable()
