"""Backfills through the real daemon. One test, since the daemon takes long to start."""

import dagster as dg
import pytest

from dagster_project.instance import open_instance
from hypocast.study.folder import StudyFolder
from tests.support.daemon import running_daemon
from tests.support.studies import model

pytestmark = [pytest.mark.slow, pytest.mark.without_reports]

LAUNCH = """mutation ($wanted: LaunchBackfillParams!) {
    launchPartitionBackfill(backfillParams: $wanted) { ... on LaunchBackfillSuccess { backfillId } }
}"""
STATUS = """query ($id: String!) {
    partitionBackfillOrError(backfillId: $id) { ... on PartitionBackfill { status } }
}"""
GENERATED = ("generations", "generation_sets", "generation_stages")


def launch_backfill(daemon, cohort):
    def ranges(*keys):
        return {"ranges": [{"start": key, "end": key} for key in keys]}

    partitions = {
        **dict.fromkeys(GENERATED, ranges(f"{cohort}|elm")),
        "predictions": ranges(f"{cohort}|birch"),
    }
    wanted = [{"assetKey": {"path": [name]}, "partitions": p} for name, p in partitions.items()]
    launched = daemon.graphql(LAUNCH, {"wanted": {"partitionsByAssets": wanted}})
    return launched["launchPartitionBackfill"]["backfillId"]


def ending(daemon, backfill):
    status = daemon.graphql(STATUS, {"id": backfill})["partitionBackfillOrError"]["status"]
    return status if status.startswith(("COMPLETED", "FAILED")) else None


def test_a_new_generator_is_backfilled_and_a_failed_check_stops_its_downstream(study, server):
    window = {"from": "2026-09-01", "to": "2026-09-10"}
    study.edit(cohorts={"winter": {"window": window, "boundary": "2026-06-30", "tasks": 2}})
    study.run("predictions")
    # The DOI is a leak in one cohort, and only a string in the other.
    leaked = study.column("SELECT doi FROM answer_keys WHERE cohort = 'winter'")[0]
    study.write("prompts/schemes/single/1-propose.md", "{{ question }} " + leaked)
    study.edit(
        simulator={"url": server.url}, models=model("elm", "north"), roles={"generators": ["elm"]}
    )
    planned = study.plan("predictions")

    with running_daemon(study) as daemon:
        clean, leaky = (launch_backfill(daemon, cohort) for cohort in ("autumn", "winter"))
        daemon.wait_until(lambda: ending(daemon, clean) and ending(daemon, leaky), timeout=600)
        assert ending(daemon, clean) == "COMPLETED_SUCCESS"
        assert ending(daemon, leaky) == "COMPLETED_FAILED"

    states = study.states()
    assert states["predictions [autumn × birch]"] == "fresh"
    assert states["generations [winter × elm]"] == "blocked"
    with open_instance(StudyFolder(study.root)) as instance:
        runs = instance.get_runs(dg.RunsFilter.for_backfill(leaky))
    assert {run.tags["dagster/partition"] for run in runs} == {"winter|elm"}

    made = {"generations [autumn × elm]", "predictions [autumn × birch]"}
    foretold = sum(each.new_calls for each in planned.partitions if str(each.node) in made)
    new = study.sql("SELECT key, cohort, attempt FROM calls")
    first_tries = [
        c for c in new if c["key"] in server.calls and (c["cohort"], c["attempt"]) == ("autumn", 1)
    ]
    assert len(first_tries) == foretold == 6
    assert set(server.calls.values()) == {1}
