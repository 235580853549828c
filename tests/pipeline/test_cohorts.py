"""Admission, replacement and monthly cohorts."""

from dataclasses import replace
from datetime import date

import pytest

from hypocast.cohort import admission
from hypocast.settings.simulator import SimulatorSettings
from hypocast.simulator.literature.library import Library
from hypocast.study.monthly import add_monthly_cohort
from tests.support.planting import finding_of, forget
from tests.support.studies import model

pytestmark = pytest.mark.without_reports

AUGUST = {"from": "2026-08-01", "to": "2026-08-20"}


@pytest.fixture
def whole(study):
    """A cohort that takes every paper it can."""
    study.edit(cohorts={"autumn": {"window": AUGUST, "tasks": 200}})
    study.run("tasks")
    return study


def fates(study):
    return {row["paper_id"]: row for row in study.sql("SELECT * FROM cohort_log")}


def test_planted_faults_are_excluded_and_a_recheck_withdraws_late_ones(whole):
    articles = list(Library(SimulatorSettings()).entered(date(2026, 8, 1), date(2026, 8, 20)))
    log = fates(whole)
    reasons = {}
    for article in (each for each in articles if each.pmid in log):
        reasons.setdefault(article.kind, set()).add(log[article.pmid]["reason"])
    assert reasons["early_preprint"] == {"early_preprint"}
    assert reasons["short_abstract"] == {"short_abstract"}
    assert reasons["unsuitable"] == {"unsuitable"}
    assert reasons["leaky"] <= {"leak", "copied_phrase"}
    assert reasons["plain"] == {"passed", "before_window"}

    forget(whole, "tasks")
    whole.run("tasks")
    assert fates(whole) == log

    whole.edit(simulator={"date": "2027-06-01"})
    whole.recheck()
    calls = whole.calls()
    whole.run("tasks")
    fallen = {paper for paper, row in fates(whole).items() if row["status"] != log[paper]["status"]}
    late = {a.pmid for a in articles if a.kind in ("preprint_indexed_later", "retracted_later")}
    assert fallen
    assert fallen == {paper for paper in late if log[paper]["status"] == "admitted"}
    assert whole.calls() == calls


def test_a_full_cohort_remembers_why_it_passed_papers_over(study):
    study.edit(cohorts={"autumn": {"window": AUGUST, "tasks": 25}})
    study.run("tasks")
    log = fates(study)
    assert "unsuitable" in {row["reason"] for row in log.values()}
    forget(study, "tasks")
    study.run("tasks")
    assert fates(study) == log


def test_an_excluded_paper_is_replaced_and_only_the_new_task_is_paid_for(finished):
    gone, *kept = finished.column("SELECT paper_id FROM answer_keys")
    before = set(finished.column("SELECT key FROM calls"))
    finished.edit(cohorts={"autumn": {"exclude": {gone: "It is about yeast"}}})
    finished.run()
    log = fates(finished)
    (new,) = (row for row in log.values() if row["replaces"])
    assert (log[gone]["reason"], log[gone]["detail"]) == ("excluded_by_person", "It is about yeast")
    assert new["replaces"] == gone
    assert all(log[paper]["status"] == "admitted" for paper in kept)
    calls = finished.sql(
        "SELECT key, subject FROM calls WHERE role IN ('generator', 'judge', 'predictor')"
    )
    assert {call["subject"] for call in calls if call["key"] not in before} == {new["task_id"]}


def test_admitted_tasks_stay_when_the_writer_changes(finished):
    tasks, calls = finished.sql("SELECT * FROM tasks"), finished.calls()
    finished.edit(models=model("elm", "far"), roles={"task_writer": "elm"})
    finished.run()
    assert (finished.sql("SELECT * FROM tasks"), finished.calls()) == (tasks, calls)


def test_a_persons_wording_passes_the_same_checks(finished):
    key = finished.sql("SELECT * FROM answer_keys")[0]
    leaky = {"reason": "Clearer", "question": f"Is it so that {key['reference']}"}
    finished.edit(cohorts={"autumn": {"reword": {key["paper_id"]: leaky}}})
    assert finished.attempt()["tasks [autumn]"].ended == "blocked"

    question = "Why do these cells fail in old animals?"
    finished.edit(cohorts={"autumn": {"reword": {key["paper_id"]: {"question": question}}}})
    finished.run("tasks")
    assert question in finished.column("SELECT question FROM tasks")
    assert fates(finished)[key["paper_id"]]["reason"] == "reworded"


def test_a_mistyped_paper_id_is_refused(finished):
    finished.edit(cohorts={"autumn": {"exclude": {"123": "Off topic"}}})
    assert "123, which is no paper" in finished.attempt()["tasks [autumn]"].message


def test_an_outage_stops_the_cohort_rather_than_fill_it_with_others(study, server):
    study.edit(simulator={"url": server.url}, literature={"attempts": 1})
    server.faults.down = {"openalex"}
    assert study.attempt("tasks")["preprint_checks [autumn]"].ended == "unfinished"
    assert study.calls() == 0
    server.faults.down = set()
    study.run("tasks")


def test_ready_made_tasks_meet_the_same_rules_but_the_reviewer_only_warns(study):
    reference = "The cause is an age-related loss of VORL1, which impairs mitophagy."
    rows = (
        ("Old muscle repairs itself slowly.", "Why does repair fail with age?", "2026-08-02"),
        ("VORL1 is known to matter for mitophagy.", "Why do old neurons die?", "2026-08-02"),
        ("Old skin heals rather slowly.", "Why does healing fail with age?", "2026-06-30"),
        (f'"{reference}"', "Why do old bones break easily?", "2026-08-02"),
    )
    lines = (f'{",".join(row)},"{reference}",VORL1\n' for row in rows)
    study.write("tasks.csv", "background,question,date,reference,key_elements\n" + "".join(lines))
    study.edit(cohorts={"autumn": {"tasks_file": "tasks.csv", "window": None, "tasks": None}})
    attempts = study.run("outcomes")
    assert sorted(study.column("SELECT reason FROM cohort_log")) == [
        "copied_phrase",
        "not_after_boundary",
        "ready_made",
        "ready_made",
    ]
    assert finding_of(attempts["tasks [autumn]"], "reviewer_found_no_leak").status == "warned"
    assert "ready-made" in attempts["pubmed_candidates [autumn]"].message
    assert study.one("SELECT count(*) FROM outcomes") == 10


def test_monthly_cohorts_share_no_paper_and_test_the_rule_on_new_tasks(study):
    study.edit(
        cohorts=None,
        monthly={"from": "2026-08-25", "tasks": 3},
        simulator={"date": "2026-09-20", "papers_per_day": 3},
    )
    assert study.plan().new_calls > 0

    def month_passes(day):
        study.edit(simulator={"date": day})
        with study.open() as opened:
            name = add_monthly_cohort(opened)
            assert add_monthly_cohort(opened.anew()) is None
        study.run()
        return name

    assert month_passes("2026-09-20") == "2026-08"
    unreached = study.column("SELECT paper_id FROM cohort_log WHERE status = 'not_reached'")
    study.edit(
        models=model("elm", "north", cutoff="2026-08-26"), roles={"generators": ["ash", "elm"]}
    )
    assert month_passes("2026-10-20") == "2026-09"

    with study.open() as opened:
        boundaries = [cohort.settings.boundary for cohort in opened.cohorts.values()]
    assert boundaries == [date(2026, 4, 30), date(2026, 8, 26)]
    assert study.one("SELECT count(DISTINCT paper_id) FROM answer_keys") == 6
    assert set(unreached) & set(
        study.column("SELECT paper_id FROM cohort_log WHERE cohort = '2026-09'")
    )
    assert study.one("SELECT max(n_tasks) FROM pooled_statistics") == 6
    assert study.run() == {}


def test_a_source_that_fails_on_a_recheck_does_not_make_a_paper_newer(study, monkeypatch):
    real = admission.clearance

    def with_preprint(*arguments):
        return replace(real(*arguments), first_public=date(2026, 7, 15))

    with monkeypatch.context() as patch:
        patch.setattr(admission, "clearance", with_preprint)
        study.run("tasks")
    study.recheck()
    forget(study, "tasks")
    study.run("tasks")
    assert study.column("SELECT DISTINCT first_public FROM tasks") == [date(2026, 7, 15)]

    study.edit(cohorts={"autumn": {"boundary": "2026-07-20"}})
    study.run("tasks")
    assert study.one("SELECT count(*) FROM cohort_log WHERE detail LIKE '%2026-07-15%'") == 3


def test_a_doi_excludes_in_any_letter_case(finished):
    doi = finished.column("SELECT doi FROM answer_keys")[0]
    finished.edit(cohorts={"autumn": {"exclude": {doi.upper(): "Off topic"}}})
    finished.run("tasks")
    assert doi not in finished.column("SELECT doi FROM answer_keys")


def test_a_retired_reviewer_stops_the_cohort_and_does_not_use_up_the_reserve(finished):
    finished.edit(models={"dogwood": {"retired": True}}, cohorts={"autumn": {"tasks": 4}})
    calls = finished.calls()
    assert "leak_reviewer` is retired" in finished.attempt("tasks")["tasks [autumn]"].message
    assert finished.calls() - calls <= 3


def test_a_later_version_of_the_writer_only_warns(finished):
    finished.edit(models={"cedar": {"id": "cedar-2"}}, cohorts={"autumn": {"tasks": 4}})
    assert finding_of(finished.run("tasks")["tasks [autumn]"], "one_model_id").status == "warned"


def test_a_person_can_exclude_a_paper_of_a_monthly_cohort(study):
    study.edit(cohorts=None, monthly={"from": "2026-10-25", "tasks": 2})
    with study.open() as opened:
        name = add_monthly_cohort(opened)
    study.run("tasks")
    gone = study.column("SELECT paper_id FROM answer_keys")[0]
    study.edit(cohorts={name: {"exclude": {gone: "Off topic"}}})
    study.run("tasks")
    assert fates(study)[gone]["reason"] == "excluded_by_person"
    assert study.one("SELECT count(*) FROM tasks") == 2
