"""`hypocast run` in real processes, left alone and not."""

import os
import random
import signal
import time
from collections import Counter

import dagster as dg
import psutil
import pytest

from dagster_project.instance import open_instance
from hypocast.study.folder import StudyFolder

pytestmark = pytest.mark.slow

KILLS = int(os.environ.get("HYPOCAST_KILLS", "3"))
ASSETS = (
    "cohort_log",
    "tasks",
    "generations",
    "verdicts",
    "outcomes",
    "predictions",
    "selection_lists",
)


def wait_for(condition, process, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition() and process.poll() is None:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def statuses(study):
    with open_instance(StudyFolder(study.root)) as instance:
        return Counter(run.status for run in instance.get_runs())


def test_kills_at_random_moments_lose_nothing(study, server, tmp_path):
    sizes = {"cohorts": {"autumn": {"tasks": 2 + KILLS}}, "methods": ["single", "omega"]}
    undisturbed = type(study).create(tmp_path / "undisturbed", **sizes)
    undisturbed.run("outcomes", "selection_lists")
    study.edit(**sizes, simulator={"url": server.url})
    server.faults.latency_s = 0.05
    chance, stored, sent_when_stored = random.Random(0), {}, {}
    for kill in range(KILLS):
        process = study.start("run", start_new_session=True)
        due = chance.randint(1, 2 * (undisturbed.calls() + 100) // KILLS // 2) + len(server.log)
        wait_for(lambda due=due: len(server.log) >= due, process)
        time.sleep(chance.expovariate(5))
        family = (
            psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
        )
        if family:
            # In turn the whole group, and the parent alone, whose workers must then go too.
            (os.kill if kill % 2 else os.killpg)(process.pid, signal.SIGKILL)
        process.communicate(timeout=60)
        _, alive = psutil.wait_procs(family, timeout=2)
        assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)
        now = {row["key"]: row["response"] for row in study.sql("SELECT key, response FROM calls")}
        assert stored.items() <= now.items()
        stored = now
        sent_when_stored = {key: server.calls[key] for key in now} | sent_when_stored

    final = study.start("run")
    assert final.communicate(timeout=600)[0]
    assert final.returncode == 0
    assert study.comparable(*ASSETS) == undisturbed.comparable(*ASSETS)
    assert {key: server.calls[key] for key in sent_when_stored} == sent_when_stored
    assert set(statuses(study)) == {dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE}
    repeated = server.calls.total() - len(server.calls)
    print(f"{KILLS} kills, {len(server.calls)} calls, {repeated} sent again")


def test_ctrl_c_stops_and_two_runs_then_share_the_work(finished, server):
    finished.edit(cohorts={"autumn": {"tasks": 12}})
    finished.run("generations")
    finished.edit(
        simulator={"url": server.url},
        models={name: {"concurrency": 2} for name in ("birch", "cedar", "dogwood")},
    )
    server.faults.latency_s, before = 1, finished.calls()
    process = finished.start("run", "--until", "verdicts", start_new_session=True)
    wait_for(lambda: finished.calls() > before, process)
    server.faults.latency_s = 600
    wait_for(
        lambda: server.in_flight == 6 and len(server.log) == finished.calls() - before, process
    )
    os.killpg(process.pid, signal.SIGINT)
    output, _ = process.communicate(timeout=120)
    assert process.returncode == 130, output
    assert "Traceback" not in output
    assert dg.DagsterRunStatus.STARTED not in statuses(finished)

    server.faults.latency_s = 0.3
    server.calls.clear()
    kept = set(finished.column("SELECT key FROM calls"))
    both = [finished.start("run", "--until", "verdicts") for _ in range(2)]
    outputs = [each.communicate(timeout=300)[0] for each in both]
    assert [each.returncode for each in both] == [0, 0], outputs
    assert set(server.calls.values()) == {1}
    assert not kept & server.calls.keys()
    assert finished.one("SELECT count(*) FROM verdicts") == 180
