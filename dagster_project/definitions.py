"""What `workspace.yaml` and `hypocast ui` load."""

import os
from pathlib import Path

import dagster as dg

from dagster_project.jobs import asset_definitions
from dagster_project.schedules import cohort_schedules
from dagster_project.study_jobs import monthly_cohort, recheck_cohorts, run_study
from hypocast.errors import HypocastError
from hypocast.study.creating import DEMO_FOLDER
from hypocast.study.folder import STUDY_VARIABLE, StudyFolder
from hypocast.study.study import read_settings
from sensors.failures import failed_runs
from sensors.follow_up import follow_up_automation
from sensors.housekeeping import study_changes
from sensors.requested_runs import requested_runs_sensor


def build_definitions(*, automation_on: bool = False) -> dg.Definitions:
    """The same assets serve any study. `automation_on` switches on what spends money."""
    assets = asset_definitions()
    return dg.Definitions.merge(
        assets,
        dg.Definitions(
            jobs=[run_study, recheck_cohorts, monthly_cohort],
            sensors=[study_changes, requested_runs_sensor(list(assets.jobs or ())), failed_runs],
            schedules=cohort_schedules(automation_on),
        ),
        follow_up_automation(automation_on),
    )


@dg.definitions
def definitions() -> dg.Definitions:
    here = Path() if StudyFolder(Path()).settings.exists() else DEMO_FOLDER
    root = Path(os.environ.get(STUDY_VARIABLE) or here).resolve()
    os.environ[STUDY_VARIABLE] = str(root)
    return build_definitions(automation_on=_costs_nothing(StudyFolder(root)))


def _costs_nothing(folder: StudyFolder) -> bool:
    try:
        return read_settings(folder).wholly_simulated
    except HypocastError:
        # The lineage can still be shown, and each run or sensor tick will name the mistake.
        return False
