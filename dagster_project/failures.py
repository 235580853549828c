"""Why a Dagster run failed, in the words that the commands print."""

import dagster as dg


def step_failure(event: dg.DagsterEvent) -> str | None:
    failure = event.step_failure_data
    if failure.user_failure_data and failure.user_failure_data.description:
        return failure.user_failure_data.description
    return failure.error.to_string() if failure.error else None


def run_failure(instance: dg.DagsterInstance, run: dg.DagsterRun) -> str | None:
    """Of a run that has finished in another process."""
    if run.is_success:
        return None
    kinds = {dg.DagsterEventType.STEP_FAILURE, dg.DagsterEventType.RUN_FAILURE}
    for entry in instance.all_logs(run.run_id, of_type=kinds):
        event = entry.get_dagster_event()
        if why := step_failure(event) if event.is_step_failure else event.message:
            return why
    return f"Run {run.run_id} was cancelled."
