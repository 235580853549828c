"""Notices runs that died with a worker on any machine, or that never reached one."""

import dagster as dg

from assets.processes import WORKER_TAG
from hypocast.ledger.ledger import Ledger
from resources.broker import Broker
from sensors.housekeeping import fail_unless_changed

_MISSED_TAG = "hypocast/missed"
# From the daemon to the broker, and from the broker to a worker, a run is in neither place.
_LONGEST_HANDOVER_S = 30
_HANDED_OVER = [
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]


def close_lost_runs(instance: dg.DagsterInstance, ledger: Ledger) -> None:
    """Raises `BrokerUnavailable`, after it has closed the runs that it can judge without one."""
    runs = instance.get_runs(dg.RunsFilter(statuses=_HANDED_OVER))
    for run in runs:
        if WORKER_TAG in run.tags:
            with ledger.database.transaction(durable=False):
                alive = ledger.database.is_alive(run.tags[WORKER_TAG])
            if not alive:
                fail_unless_changed(
                    instance, run, "Its worker is gone. What had returned is stored."
                )
    if Broker(instance).waiting():
        return
    now = ledger.database.clock()
    for run in runs:
        if run.status == dg.DagsterRunStatus.STARTING and WORKER_TAG not in run.tags:
            if _MISSED_TAG not in run.tags:
                instance.add_run_tags(run.run_id, {_MISSED_TAG: str(now)})
            elif now - float(run.tags[_MISSED_TAG]) > _LONGEST_HANDOVER_S:
                fail_unless_changed(instance, run, "It was lost on its way to a worker.")
