"""Schedules that spend money, and so start switched off unless the study is simulated."""

import dagster as dg

from dagster_project.study_jobs import monthly_cohort, recheck_cohorts


def cohort_schedules(on_by_default: bool) -> list[dg.ScheduleDefinition]:
    status = dg.DefaultScheduleStatus.RUNNING if on_by_default else dg.DefaultScheduleStatus.STOPPED
    return [
        dg.ScheduleDefinition(
            name=name, job=job, cron_schedule=cron, execution_timezone="UTC", default_status=status
        )
        for name, job, cron in (
            ("weekly_recheck", recheck_cohorts, "0 3 * * 1"),
            # Two weeks into the month, when the sources have indexed the last month's papers.
            ("monthly_cohort_schedule", monthly_cohort, "0 3 15 * *"),
        )
    ]
