"""Word of failed runs."""

import dagster as dg

from hypocast.follow_up.webhook import notify
from resources.study import StudyResource


@dg.run_failure_sensor(default_status=dg.DefaultSensorStatus.RUNNING)
def failed_runs(context: dg.RunFailureSensorContext, study: StudyResource) -> None:
    """Tells the study's webhook, if it has one."""
    run = context.dagster_run
    causes = [
        failure.user_failure_data.description
        for event in context.get_step_failure_events()
        if (failure := event.step_failure_data).user_failure_data
    ]
    what = " ".join(filter(None, (run.job_name, run.tags.get("dagster/partition"))))
    text = "\n".join(filter(None, causes)) or context.failure_event.message or ""
    with study.open() as opened:
        if problem := notify(opened, f"Hypocast: {what} failed", f"{text}\nRun {run.run_id}"):
            context.log.warning(problem)
