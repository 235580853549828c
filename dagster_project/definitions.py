"""What `workspace.yaml` and `hypocast ui` load."""

import dagster as dg

from dagster_project.jobs import asset_definitions


@dg.definitions
def definitions() -> dg.Definitions:
    return asset_definitions()
