"""A whole study behind the real daemon, on two workers of which one is killed."""

import re
from unittest import mock

import dagster as dg
import pytest

from assets.catalogue import PIPELINE
from assets.processes import PROCESS_TAG
from dagster_project.instance import open_instance
from hypocast.ledger.records import Records
from hypocast.study.folder import StudyFolder
from tests.cluster.moved import PASSWORD, files_with_password
from tests.support.daemon import Background, running_daemon
from tests.support.studies import HYPOCAST, TrialStudy

pytestmark = pytest.mark.slow

PATIENCE_S = 900


def start(study, *arguments):
    return Background([*HYPOCAST, *arguments, "--study", study.root])


def stored_calls(study):
    with study.open() as opened:
        return {call.key: call.role for call in opened.ledger.calls.rows()}


def worker_of_generations(study, workers):
    with open_instance(StudyFolder(study.root)) as instance:
        (run,) = instance.get_runs(dg.RunsFilter(job_name=PIPELINE.maker("generations").job_name))
    pid = int(run.tags[PROCESS_TAG].split(":")[-2])
    return next(each for each in workers if pid in {process.pid for process in each.processes()})


def kill_between_two_answers(study, server, following, workers):
    """Gives the calls that were stored by then. The generator is asked one task at a time."""
    following.wait_until(lambda: re.search("✓ tasks|✗", following.log()), PATIENCE_S)
    assert "✗" not in following.log(), [each.log() for each in (following, *workers)]
    server.faults.latency_s = 2
    following.wait_until(lambda: "generator" in stored_calls(study).values(), PATIENCE_S)
    server.faults.latency_s = PATIENCE_S
    following.wait_until(lambda: server.in_flight)
    worker_of_generations(study, workers).kill()
    server.faults.latency_s = 0
    return stored_calls(study)


def on_one_machine(root, like):
    """The same study with coins that fall as the other's did, so that even statistics agree."""
    with like.open() as other:
        coins = {coin.key: coin.body for coin in other.records.list("coin")}
    store = Records.once_each

    def store_their_coins(records, kind, scope, bodies):
        theirs = {key: coins[key] for key in bodies} if kind == "coin" else bodies
        return store(records, kind, scope, theirs)

    single = TrialStudy.create(root)
    with mock.patch.object(Records, "once_each", store_their_coins):
        single.run()
    return single


def test_a_killed_worker_changes_no_table_and_repeats_no_stored_call(study, server, servers):
    study.edit(simulator={"url": server.url}, models={"ash": {"concurrency": 1}})
    study.run("pubmed_candidates")
    study.edit(cluster={})
    assert study.cli("cluster", "move").exit_code == 0

    with (
        start(study, "cluster", "worker", "--processes", 2) as first,
        start(study, "cluster", "worker", "--processes", 2) as second,
        running_daemon(study) as daemon,
        start(study, "run", "--queue") as following,
    ):
        before = kill_between_two_answers(study, server, following, [first, second])
        following.wait_until(lambda: following.process.poll() is not None, PATIENCE_S)
        assert following.process.returncode == 0, following.log()
        assert "Its worker is gone" in following.log()
        assert all("Running" in worker.log() for worker in (first, second))
        assert not any(PASSWORD in each.log() for each in (first, second, daemon, following))

    assert not files_with_password(study)
    assert {server.calls[key] for key in before} == {1}
    assert server.calls.total() - study.calls() <= 1, "only the call in flight is sent again"
    single = on_one_machine(study.root.with_name("single"), like=study)
    assert stored_calls(study) == stored_calls(single)
    for table in PIPELINE.tables:
        assert study.comparable(table.name) == single.comparable(table.name)
    assert single.one("SELECT count(*) FROM statistics") > 0
