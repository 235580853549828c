"""Checks that warn, and let the partition through."""

from dataclasses import replace

import pytest

from hypocast.generation.tables import GENERATION_SETS
from tests.support.planting import finding_of, forget, with_fault

pytestmark = pytest.mark.without_reports


def test_a_cohort_that_cannot_be_filled_says_how_many_and_why(study):
    window = {"from": "2026-08-01", "to": "2026-08-02"}
    study.edit(cohorts={"autumn": {"window": window, "tasks": 40}})
    found = finding_of(study.run("tasks")["tasks [autumn]"], "cohort_is_full")
    reason = study.column("SELECT reason FROM cohort_log WHERE status = 'excluded'")[0]
    assert found.status == "warned"
    assert f"Only {study.one('SELECT count(*) FROM tasks')} of 40" in found.message
    assert reason in found.message


def test_papers_checked_too_soon_are_provisional_until_rechecked(study):
    study.edit(simulator={"date": "2026-08-13"})
    assert finding_of(study.run("tasks")["tasks [autumn]"], "dates_are_final").status == "warned"
    study.edit(simulator={"date": "2026-09-10"})
    study.recheck()
    assert finding_of(study.run("tasks")["tasks [autumn]"], "dates_are_final").status == "passed"


def test_schemes_that_differ_in_tokens_are_pointed_out(study):
    study.edit(methods=["multistep", "omega"])
    name = "generations [autumn × ash]"
    assert finding_of(study.run("generations")[name], "tokens_match").status == "passed"

    def doubled(sets):
        return [
            replace(s, output_tokens=s.output_tokens * (1 + (s.method == "omega"))) for s in sets
        ]

    forget(study, "generations")
    attempts = study.run("generations", pipeline=with_fault(GENERATION_SETS, doubled))
    found = finding_of(attempts[name], "tokens_match")
    assert found.status == "warned"
    assert "multistep generated 0.5" in found.message


def test_overlapping_roles_are_named(finished):
    finished.edit(models={"cedar": {"vendor": "north"}}, judging={"allow_same_vendor": True})
    attempts = finished.run("statistics")
    overlaps = finding_of(attempts["statistics [autumn]"], "roles_are_apart")
    assert overlaps.status == "warned"
    assert "birch is both judge and predictor." in overlaps.message
    assert "Vendor north is both task writer (cedar) and generator (ash)." in overlaps.message
    assert finding_of(attempts["outcomes [autumn]"], "outside_judges").status == "warned"
