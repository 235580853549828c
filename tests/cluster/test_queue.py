"""`hypocast run --queue` on one machine."""

import signal

import dagster as dg
import pytest

from assets.processes import PROCESS_TAG, this_process
from dagster_project.instance import open_instance
from hypocast.pipeline.requests import open_requests
from hypocast.study.folder import StudyFolder
from sensors.housekeeping import close_unstarted_runs
from tests.cluster.moved import refusal
from tests.support.daemon import Background, free_port, running_daemon
from tests.support.studies import HYPOCAST

PATIENCE_S = 600


def standing_requests(study):
    with study.open() as opened:
        return open_requests(opened.records)


def all_runs_have_ended(study):
    with open_instance(StudyFolder(study.root)) as instance:
        return all(run.is_finished for run in instance.get_runs())


def test_without_a_daemon_nothing_is_requested(study):
    assert "No daemon is running" in refusal(study, "run", "--queue")
    assert not standing_requests(study)


def test_a_new_daemon_closes_the_runs_that_died_before_their_first_step():
    with dg.DagsterInstance.ephemeral() as instance:
        runs = [
            instance.add_run(dg.DagsterRun("job", status=dg.DagsterRunStatus.STARTING, tags=tags))
            for tags in ({}, {PROCESS_TAG: this_process()})
        ]
        close_unstarted_runs(instance)
        assert [instance.get_run_by_id(run.run_id).is_finished for run in runs] == [True, False]


@pytest.mark.slow
def test_a_queued_run_fails_stops_and_ends_as_a_local_one_does(study, server):
    study.edit(simulator={"url": server.url})
    study.run("tasks")
    queue = ["run", "--queue", "--until", "generations", "--study", study.root]
    with running_daemon(study) as daemon:
        assert "`hypocast ui` is running" in refusal(study, "ui", "--port", free_port())

        server.faults.spent_credit = {"ash"}
        message = refusal(study, *queue)
        assert "The run is not finished." in message
        assert "credit" in message

        server.faults.spent_credit, server.faults.latency_s = set(), PATIENCE_S
        with Background([*HYPOCAST, *queue]) as following:
            following.wait_until(lambda: server.in_flight, PATIENCE_S)
            following.process.send_signal(signal.SIGINT)
            assert following.process.wait(PATIENCE_S) == 130
        assert not standing_requests(study)
        daemon.wait_until(lambda: not server.in_flight and all_runs_have_ended(study))

        server.faults.latency_s = 0
        result = study.cli(*queue)
        assert "Made 1 partition with 3 new calls" in result.output
        assert result.exit_code == 0
        assert "up to date" in study.cli(*queue).output
    assert "No daemon is running" in refusal(study, *queue)
