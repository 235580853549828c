"""The sensor and the schedule, and rounds that do not end the first time."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import dagster as dg
import pytest

from dagster_project.instance import open_instance
from dagster_project.jobs import asset_definitions
from hypocast.errors import HypocastError, Outage
from hypocast.follow_up import registry, watching
from hypocast.follow_up.tables import REGISTRY
from hypocast.pipeline.connections import DIRECT
from hypocast.study.folder import StudyFolder
from resources.defaults import default_resources
from sensors.follow_up import follow_up_automation
from tests.support.daemon import running_daemon

PROJECT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def definitions():
    return dg.Definitions.merge(asset_definitions(), follow_up_automation(False))


@pytest.fixture
def dagster(followed, definitions, monkeypatch):
    monkeypatch.setenv("HYPOCAST_STUDY", str(followed.root))
    with dg.instance_for_test() as instance:
        yield Daemon(definitions.get_repository_def(), instance)


class Daemon:
    """Does by hand what the daemon does."""

    def __init__(self, repository, instance):
        self.repository, self.instance = repository, instance
        self.reach = {"repository_def": repository, "resources": default_resources()}
        self.sensor = repository.get_sensor_def("follow_up_sensor")
        self.job = repository.get_job(self.sensor.job_name)

    def tick(self):
        with dg.build_sensor_context(instance_ref=self.instance.get_ref(), **self.reach) as c:
            result = self.sensor.evaluate_tick(c)
        for request in result.dynamic_partitions_requests or ():
            self.instance.add_dynamic_partitions("round", request.partition_keys)
        return [request.partition_key for request in result.run_requests]

    def run(self, key):
        options = {"instance": self.instance, "partition_key": key, "raise_on_error": False}
        return self.job.execute_in_process(**options).success


def wait_until(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def started(command, **options):
    process = subprocess.Popen(command, cwd=PROJECT, start_new_session=True, **options)
    try:
        yield process
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_no_new_record_no_run_and_a_failed_run_is_launched_again(followed, apart, dagster):
    assert dagster.tick() == []
    followed.publish(apart[0])
    followed.move_to(10)
    followed.server.faults.down = {"pubmed"}
    with pytest.raises(HypocastError, match="cursor has not moved"):
        dagster.tick()
    followed.server.faults.down, followed.server.faults.spent_credit = set(), {"cedar"}
    assert dagster.tick() == ["round-00001"]
    assert not dagster.run("round-00001")

    followed.server.faults.spent_credit = set()
    assert dagster.tick() == ["round-00001"]
    assert dagster.run("round-00001")
    assert followed.status(apart[0])["state"] == "supported"
    assert dagster.tick() == []
    event = dagster.instance.get_latest_materialization_event(dg.AssetKey("hypothesis_status"))
    assert event.asset_materialization.metadata["digest"].value == followed.digest()


def test_a_round_under_way_is_not_launched_twice(followed, apart, dagster):
    followed.publish(apart[0])
    followed.move_to(10)
    (key,) = dagster.tick()
    dagster.instance.create_run_for_job(dagster.job, tags={"dagster/partition": key})
    assert dagster.tick() == []


def test_the_weekly_sweep_opens_a_round_and_both_start_switched_off(followed, dagster):
    schedule = dagster.repository.get_schedule_def("weekly_follow_up_sweep")
    assert {schedule.default_status.name, dagster.sensor.default_status.name} == {"STOPPED"}
    with dg.build_schedule_context(dagster.instance, **dagster.reach) as context:
        (request,) = schedule.evaluate_tick(context).run_requests
    assert request.partition_key == "round-00001"
    assert followed.run("current_status")["new_publications [round-00001]"].message.startswith(
        f"{len(followed.entries)} searches"
    )


def add_entries(study, count):
    with study.open() as opened:
        chain = registry.read(opened.records)
        for number in range(count):
            entry = replace(
                chain[0],
                registration="autumn/2",
                hypothesis_id=f"h-{number}",
                entry=len(chain) + 1,
                query=f'("gene{number}"[tiab] OR "protein {number}"[tiab]) AND ("liver"[tiab])',
                previous_hash=chain[-1].entry_hash,
            )
            chain += [replace(entry, entry_hash=registry.entry_hash(REGISTRY.to_plain([entry])[0]))]
        registry.seal(opened, chain[-count:])


def test_a_tick_with_1000_hypotheses_takes_few_requests_and_resumes_if_cut_short(followed, dagster):
    add_entries(followed, 1000)
    followed.library.add("gene999 in liver", "Words.", entered=followed.entries[0].registered_on)
    followed.edit(literature={"requests_per_second": {"pubmed": 20}})
    with followed.open() as study:
        with pytest.raises(Outage, match="had not answered"):
            watching.look(study, DIRECT.literature, limit_s=0.7)
        assert watching.cursor(study).looks == 0
    assert dagster.tick() == ["round-00001"]
    # PubMed allows three a second, and Dagster a minute. Any in flight at the cut are asked twice.
    assert 26 <= len(followed.server.log) <= 52


@pytest.mark.slow
def test_a_kill_in_the_middle_of_a_round_loses_and_repeats_nothing(followed, apart):
    for entry in apart[:6]:
        followed.publish(entry)
    followed.edit(models={name: {"concurrency": 2} for name in ("birch", "cedar", "dogwood")})
    followed.look(10)
    followed.server.faults.latency_s = 0.5
    code = "import sys, pathlib; from tests.support.studies import TrialStudy as T; "
    code += "T(pathlib.Path(sys.argv[1])).run('current_status')"
    with followed.open() as study, started([sys.executable, "-c", code, followed.root]):
        judged = "SELECT key FROM calls WHERE role = 'evidence_judge'"
        wait_until(lambda: len(study.ledger.database.execute(judged)) >= 3, 240)
    stored = set(followed.column(judged))
    assert 3 <= len(stored) < 18
    assert followed.one("SELECT count(*) FROM evidence") == 0

    followed.server.faults.latency_s = 0
    assert followed.look(11) is None
    followed.run("current_status")
    assert {followed.status(each)["state"] for each in apart[:6]} == {"supported"}
    assert {followed.server.calls[key] for key in stored} == {1}
    assert followed.one("SELECT count(*) FROM evidence_votes") == 18


@pytest.mark.slow
def test_the_real_daemon_finds_a_new_paper_with_no_command_typed(followed, apart):
    followed.move_to(10)
    ours = dg.RunsFilter(tags={"dagster/sensor_name": "follow_up_sensor"})
    with running_daemon(followed) as daemon, open_instance(StudyFolder(followed.root)) as instance:
        daemon.wait_until(lambda: followed.server.log, 300)
        assert not instance.get_runs(ours)
        followed.publish(apart[0], entered=10)
        daemon.wait_until(lambda: any(run.is_finished for run in instance.get_runs(ours)), 400)
        assert [run.is_success for run in instance.get_runs(ours)] == [True]
    assert followed.status(apart[0])["state"] == "supported"
