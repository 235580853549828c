"""A new cohort for each finished month."""

from datetime import timedelta

from hypocast.settings.cohorts import CohortSettings, Window
from hypocast.study.cohorts import AddedCohort, add_cohort
from hypocast.study.study import Study


def add_monthly_cohort(study: Study) -> str | None:
    """Adds last month's cohort if it is due, and gives its name.

    Its window reaches back to the start, so it takes up the papers that earlier cohorts did not
    reach, and those of any month that was missed. Its boundary is the latest cutoff as of now.
    """
    monthly, settings = study.settings.monthly, study.settings
    last_day = study.today.replace(day=1) - timedelta(days=1)
    name = f"{last_day:%Y-%m}"
    if monthly is None or name in study.cohorts:
        return None
    blind = (settings.models[m] for m in (*settings.roles.generators, *settings.roles.predictors))
    cutoffs = [model.cutoff for model in blind if model.cutoff and not model.retired]
    boundary = max(cutoffs, default=monthly.start - timedelta(days=1))
    first_day = max(monthly.start, boundary + timedelta(days=1))
    if first_day > last_day:
        return None
    window = Window.model_validate({"from": first_day, "to": last_day})
    cohort = CohortSettings(window=window, boundary=boundary, tasks=monthly.tasks)
    with study.ledger.transaction():
        add_cohort(study.records, name, AddedCohort(origin="papers", settings=cohort), {})
    return name
