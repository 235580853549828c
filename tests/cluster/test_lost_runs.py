"""Runs whose worker is gone, or that never reached one."""

import dagster as dg
import pytest

from assets.processes import PROCESS_TAG
from dagster_project.failures import run_failure
from dagster_project.instance import open_instance
from resources.broker import Broker
from sensors.housekeeping import close_abandoned_runs
from sensors.lost_runs import close_lost_runs

pytestmark = pytest.mark.slow


@pytest.fixture
def opened(moved):
    with moved.open() as study:
        yield study


@pytest.fixture
def instance(opened):
    with open_instance(opened.folder) as instance:
        yield instance


def launched(instance, **tags):
    run = dg.DagsterRun(job_name="make_tasks", status=dg.DagsterRunStatus.STARTING, tags=tags)
    return instance.add_run(run).run_id


def test_a_run_ends_with_its_workers_connection_wherever_that_was(moved, opened, instance):
    from dagster_project.cluster.worker import take_run

    run_id = launched(instance, **{PROCESS_TAG: "another-machine:1:1.0"})
    with moved.open() as worker:
        assert take_run(instance, worker.ledger, run_id)
        assert not take_run(instance, opened.ledger, run_id)
        close_abandoned_runs(instance)
        close_lost_runs(instance, opened.ledger)
        assert not instance.get_run_by_id(run_id).is_finished
        holder = int(worker.ledger.database.holder)
    # The server lets a closed connection's lock go a moment later.
    opened.ledger.database.execute("SELECT pg_advisory_xact_lock(?)", [holder])
    close_lost_runs(instance, opened.ledger)
    assert "Its worker is gone" in run_failure(instance, instance.get_run_by_id(run_id))


def test_a_run_waits_in_the_broker_but_is_lost_with_it(opened, instance, monkeypatch):
    from dagster_project.cluster.worker import take_run

    def is_lost_an_hour_later():
        close_lost_runs(instance, opened.ledger)
        assert not instance.get_run_by_id(run_id).is_finished
        later = opened.ledger.database.clock() + 3600
        with monkeypatch.context() as patch:
            patch.setattr(opened.ledger.database, "clock", lambda: later)
            close_lost_runs(instance, opened.ledger)
        return instance.get_run_by_id(run_id).is_finished

    run_id, broker = launched(instance), Broker(instance)
    broker.celery.send_task("execute_job", queue=broker.queue)
    assert not is_lost_an_hour_later()
    with broker.celery.connection_for_write() as connection:
        connection.default_channel.queue_purge(broker.queue)
    assert is_lost_an_hour_later()
    assert not take_run(instance, opened.ledger, run_id)
