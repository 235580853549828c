"""Starts follow-up rounds: when PubMed has something new, and once a week for a sweep."""

import time

import dagster as dg

from assets.catalogue import PIPELINE
from assets.follow_up import ROUND_STEPS
from hypocast.errors import HypocastError, Outage
from hypocast.follow_up import registry, watching
from hypocast.follow_up.rounds import round_names
from hypocast.follow_up.tables import CURRENT_STATUS, HYPOTHESIS_STATUS
from hypocast.pipeline.survey import Survey
from hypocast.study.study import Study
from resources.outside import LiteratureResource
from resources.study import StudyResource
from sensors.housekeeping import close_abandoned_runs

_ROUNDS = dg.DynamicPartitionsDefinition(name="round")
_ONE_ROUND = dg.AssetSelection.assets(*(t.name for step in ROUND_STEPS for t in step.outputs))
_PARTITION_TAG = "dagster/partition"
_NOTHING_REGISTERED = "Nothing is registered yet."

_TICK_S = 30
# Dagster gives a tick 60 seconds.
_LOOK_LIMIT_S = 35
_LONGEST_PAUSE_S = 6 * 3600


def follow_up_automation(on_by_default: bool) -> dg.Definitions:
    """Both spend money, so a live study passes False."""

    @dg.sensor(
        name="follow_up_sensor",
        target=_ONE_ROUND,
        minimum_interval_seconds=_TICK_S,
        default_status=dg.DefaultSensorStatus["RUNNING" if on_by_default else "STOPPED"],
        description="Launches a round when PubMed has new records, and again if its run failed.",
    )
    def sensor(
        context: dg.SensorEvaluationContext, study: StudyResource, literature: LiteratureResource
    ) -> dg.SensorResult:
        with study.open() as opened:
            return _tick(context.instance, opened, literature)

    @dg.schedule(
        name="weekly_follow_up_sweep",
        target=_ONE_ROUND,
        cron_schedule="0 5 * * 0",
        execution_timezone="UTC",
        default_status=dg.DefaultScheduleStatus["RUNNING" if on_by_default else "STOPPED"],
        description="Searches the whole period again, and rechecks the papers that count.",
    )
    def sweep(
        context: dg.ScheduleEvaluationContext, study: StudyResource
    ) -> dg.RunRequest | dg.SkipReason:
        with study.open() as opened:
            if not registry.read(opened.records):
                return dg.SkipReason(_NOTHING_REGISTERED)
            name = watching.open_sweep(opened).name
        context.instance.add_dynamic_partitions("round", [name])
        return dg.RunRequest(partition_key=name)

    return dg.Definitions(sensors=[sensor], schedules=[sweep])


def _tick(
    instance: dg.DagsterInstance, study: Study, literature: LiteratureResource
) -> dg.SensorResult:
    """The cursor is in the ledger, where `hypocast follow` shares it and a backup keeps it."""
    if not registry.read(study.records):
        return dg.SensorResult(skip_reason=_NOTHING_REGISTERED)
    if name := _unfinished(study):
        reason = _reason_to_wait(instance, name)
        return dg.SensorResult(skip_reason=reason) if reason else _launch(name)
    opened = watching.open_for_records(study)
    if not opened and watching.is_time_to_look(study):
        try:
            opened = watching.look(study, literature.open, limit_s=_LOOK_LIMIT_S)
        except Outage as outage:
            raise HypocastError(f"{outage} The cursor has not moved.") from None
    if opened:
        return _launch(opened.name)
    last = watching.cursor(study)
    return dg.SensorResult(skip_reason=f"No new record up to {last.day}.", cursor=str(last.day))


def _launch(name: str) -> dg.SensorResult:
    # No run key: Dagster would never launch a failed run's key again.
    return dg.SensorResult(
        run_requests=[dg.RunRequest(partition_key=name)],
        dynamic_partitions_requests=[_ROUNDS.build_add_request([name])],
    )


def _unfinished(study: Study) -> str | None:
    survey = Survey(PIPELINE, study)
    for node in survey.nodes_of(PIPELINE.maker(HYPOTHESIS_STATUS.name)):
        if not survey.is_fresh(node):
            return node.partition.round
    if all(map(survey.is_fresh, survey.nodes_of(PIPELINE.maker(CURRENT_STATUS.name)))):
        return None
    return round_names(study.records)[-1]


def _reason_to_wait(instance: dg.DagsterInstance, name: str) -> str | None:
    """A round that keeps failing is tried ever more seldom, and never given up."""
    close_abandoned_runs(instance)
    runs = instance.get_run_records(dg.RunsFilter(tags={_PARTITION_TAG: name}))
    if not all(each.dagster_run.is_finished for each in runs):
        return f"{name} is running."
    failures = sum(not each.dagster_run.is_success for each in runs)
    if failures > 1:
        pause_s = min(_TICK_S * 2 ** min(failures, 16), _LONGEST_PAUSE_S)
        if (left_s := runs[0].update_timestamp.timestamp() + pause_s - time.time()) > 0:
            return (
                f"{name} has failed {failures} times. It is tried again in {left_s / 60:.0f} min."
            )
    return None
