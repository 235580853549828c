"""The claims set of a cohort made from papers, over the life of a study."""

import hashlib
import shutil

from assets.catalogue import PIPELINE
from hypocast.ledger.quarantine import quarantine
from hypocast.simulator import minds
from hypocast.study.study import SIMULATED_DATE
from tests.support.literature_server import UNAVAILABLE, serving_literature
from tests.support.studies import TrialStudy, model

PAPERS = "select distinct paper_id from claims where cohort = 'autumn'"


def in_order(papers):
    return sorted(papers, key=lambda paper: hashlib.sha256(paper.encode()).digest())


def bought(study, role):
    return study.one(f"select count(*) from calls where role = '{role}' and attempt = 1")


def test_claims_are_off_without_their_section(study):
    assert not [name for name in study.states() if name.startswith("claim")]


def test_no_lineage_leads_from_the_answer_keys_to_a_forecast_of_a_claim():
    step = PIPELINE.maker("claims")
    assert {need.table.name for need in step.needs} == {
        "pubmed_candidates",
        "preprint_checks",
        "cohort_log",
    }


def test_papers_are_taken_in_cohort_order_and_every_one_passed_is_logged(with_claims):
    papers, log = with_claims.column(PAPERS), with_claims.column("select paper_id from claim_log")
    order = in_order(with_claims.column("select paper_id from pubmed_candidates"))
    assert len(papers) == 3
    assert in_order(log) == order[: order.index(in_order(papers)[-1]) + 1]
    assert not set(papers) & set(with_claims.column("select paper_id from answer_keys"))
    last_coin = with_claims.one("select max(drawn_at) from claim_coins")
    assert last_coin < with_claims.one("select min(sent_at) from calls where role = 'predictor'")


def test_each_request_holds_one_claim_and_nothing_of_its_paper(with_claims):
    claims = with_claims.sql("select * from claims")
    requests = with_claims.sql("select subject, request from calls where role = 'predictor'")
    assert len(requests) >= 12
    for call in requests:
        shown = [each["claim_id"] for each in claims if each["text"] in call["request"]]
        assert shown == [call["subject"]]
        hidden = ("title", "paper_id", "doi", "quotation", "result", "place")
        assert not [c[name] for c in claims for name in hidden if c[name] in call["request"]]


def test_a_rebuild_from_the_ledger_asks_nothing_and_gives_the_same_rows(with_claims):
    before, calls = with_claims.contents(), with_claims.calls()
    shutil.rmtree(with_claims.root / "tables")
    with_claims.run("claim_predictions")
    assert (with_claims.contents(), with_claims.calls()) == (before, calls)
    assert with_claims.plan("claim_predictions").new_calls == 0


def test_a_new_writer_leaves_the_claims_and_a_larger_set_only_adds(with_claims):
    before, calls = set(with_claims.column("select claim_id from claims")), with_claims.calls()
    with_claims.edit(roles={"claim_writer": "birch"})
    with_claims.run("claim_predictions")
    assert with_claims.calls() == calls
    with_claims.edit(claims={"papers": 4})
    with_claims.run("claim_predictions")
    assert before < set(with_claims.column("select claim_id from claims"))
    assert bought(with_claims, "predictor") == 16


def test_a_replaced_task_that_takes_a_claims_paper_costs_one_pair(with_claims):
    before = set(with_claims.column(PAPERS))
    gone = with_claims.column("select paper_id from answer_keys")[0]
    with_claims.edit(cohorts={"autumn": {"exclude": {gone: "Found elsewhere."}}})
    with_claims.run("claim_predictions")
    after, tasks = set(with_claims.column(PAPERS)), with_claims.column("select * from answer_keys")
    (lost,) = before - after
    assert len(after) == len(tasks) == 3
    assert gone not in after
    assert with_claims.one(f"select reason from claim_log where paper_id = '{lost}'") == "is_a_task"
    assert bought(with_claims, "predictor") == 16
    assert with_claims.states()["claims [autumn]"] == "fresh"


def test_a_later_cohort_takes_other_papers_and_leaves_the_first_alone(with_claims):
    before = set(with_claims.column(PAPERS))
    window = {"from": "2026-08-01", "to": "2026-08-12"}
    with_claims.edit(cohorts={"winter": {"window": window, "boundary": "2026-06-30", "tasks": 3}})
    attempts = with_claims.run("claims")
    assert "claims [autumn]" not in attempts
    assert set(with_claims.column(PAPERS)) == before
    everyone = "select paper_id from claims union select paper_id from answer_keys"
    assert len(with_claims.column(everyone)) == 12


def test_a_quarantined_pair_is_written_again(with_claims):
    key, writes = with_claims.column("select writer_call from claims")[0], "claim_writer"
    before = bought(with_claims, writes)
    with with_claims.open() as study:
        quarantine(study.ledger, reason="Tainted.", keys=[key])
    with_claims.run("claims")
    assert key not in with_claims.column("select writer_call from claims")
    assert bought(with_claims, writes) == before + 1


def test_a_predictor_is_asked_only_about_papers_after_its_cutoff(with_claims):
    cutoff = with_claims.one("select min(first_public) from claims")
    late = model("elm", "far", cutoff=str(cutoff))
    with_claims.edit(models=late, roles={"predictors": ["ash", "birch", "elm"]})
    with_claims.run("claim_predictions")
    rows = with_claims.sql(
        "select * from claim_predictions join claims using (claim_id) where predictor = 'elm'"
    )
    assert {row["status"] for row in rows} == {"ineligible", "answered"}
    for row in rows:
        assert (row["first_public"] <= cutoff) == (row["call_key"] is None)


def test_plan_counts_the_calls_before_and_after_the_search(tmp_path, monkeypatch):
    monkeypatch.setattr(minds, "MISHAP_RATE", 0)
    study = TrialStudy.create(tmp_path, claims={"papers": 12})
    for _ in range(2):
        planned = {str(p.node): p.new_calls for p in study.plan("claim_predictions").partitions}
        assert planned["claims [autumn]"] == 12 * 3
        assert planned["claim_predictions [autumn × ash]"] == 24
        study.run("tasks")
    study.run("claim_predictions")
    read = "select reason from claim_log where reason in ('passed', 'label_disputed')"
    assert bought(study, "claim_writer") >= len(study.column(read)) >= 12
    assert bought(study, "predictor") == 2 * 24


def test_an_outage_is_unfinished_work_and_never_a_missing_text_or_a_clear_check(tmp_path):
    with serving_literature(tmp_path, papers_per_day=3) as server:
        quick = {"attempts": 1, "retry_wait_s": 0, "reserve": 2}
        pace = dict.fromkeys(("pubmed", "crossref", "openalex", "europepmc", "biorxiv"), 1000)
        study = TrialStudy.create(
            tmp_path / "study",
            literature={"base_url": server.url, "requests_per_second": pace, **quick},
            cohorts={"autumn": {"tasks": 1}},
            claims={"papers": 4},
        )
        study.run("tasks")
        server.take_down("crossref")
        attempt = study.attempt("claims")["claims [autumn]"]
        assert attempt.ended == "unfinished"
        assert "preprint check is unknown" in attempt.message

        def without_texts(request):
            is_text = request.query.get("db") == "pmc" or "fullTextXML" in request.path
            return UNAVAILABLE if is_text else None

        server.instead = without_texts
        attempt = study.attempt("claims")["claims [autumn]"]
        assert attempt.ended == "unfinished"
        assert "could not be fetched" in attempt.message
        server.instead = lambda request: None
        study.run("claims")
        papers = study.column(PAPERS)
    assert len(papers) == 4
    assert set(papers) - set(study.column("select paper_id from preprint_checks"))


def test_a_recheck_replaces_only_the_pairs_that_new_evidence_disqualifies(tmp_path):
    study = TrialStudy.create(tmp_path, claims={"papers": 30})
    study.run("claims")
    before = study.sql("select paper_id, claim_id from claims")
    with study.open() as opened:
        opened.records.append(SIMULATED_DATE, "", {"day": "2027-08-01"})
    study.recheck()
    study.run("claims")
    after = study.column("select claim_id from claims")
    lost = {each["paper_id"] for each in before if each["claim_id"] not in after}
    reasons = {row["paper_id"]: row["reason"] for row in study.sql("select * from claim_log")}
    assert {reasons[paper] for paper in lost} - {"is_a_task"} in (
        {"early_preprint"},
        {"retracted"},
        {"early_preprint", "retracted"},
    )
