"""Each check on the claims catches the fault that it is there for."""

from dataclasses import replace
from datetime import date

import pytest

from checks import claims as claim_checks
from hypocast.claims.tables import CLAIM_COINS, CLAIM_LOG, CLAIM_PREDICTIONS, CLAIMS, Claim
from hypocast.pipeline.work import Made
from tests.support.planting import assert_blocked, finding_of, first_changed, forget, with_fault
from tests.support.studies import model


def planted(study, table, spoil):
    forget(study, table.name)
    return study.attempt("claim_predictions", pipeline=with_fault(table, spoil))


@pytest.mark.parametrize(
    ("table", "spoil", "check", "naming"),
    [
        (CLAIMS, first_changed(label="refuted"), "exact_balance", "0 confirmed and 2 refuted"),
        (CLAIMS, first_changed(label="likely"), "table_is_valid", "label"),
        (CLAIMS, first_changed(first_public=date(2026, 6, 30)), "after_boundary", "2026-06-30"),
        (CLAIMS, first_changed(quotation="It cured the mice."), "quotations_are_real", "c-"),
        (CLAIM_LOG, lambda rows: [*rows, rows[0]], "table_is_valid", "unique"),
        (CLAIM_COINS, lambda rows: rows[1:], "table_is_valid", "should be 6"),
        (CLAIM_PREDICTIONS, lambda rows: rows[1:], "table_is_valid", "should be 6"),
    ],
)
def test_a_fault_blocks_the_partition(with_claims, table, spoil, check, naming):
    assert_blocked(with_claims, planted(with_claims, table, spoil), table.name, check, naming)


def test_a_paper_shared_with_a_task_blocks_even_under_another_id(with_claims):
    doi = with_claims.column("select doi from answer_keys")[0]
    attempts = planted(with_claims, CLAIMS, first_changed(doi=doi))
    assert_blocked(with_claims, attempts, "claims", "no_paper_is_a_task", "cohort autumn")


def test_an_answer_about_a_paper_within_the_cutoff_blocks(with_claims):
    with_claims.edit(models=model("ash", "north", cutoff="2026-12"))

    def answered(rows):
        return [replace(row, answer="yes", status="answered") for row in rows]

    attempts = planted(with_claims, CLAIM_PREDICTIONS, answered)
    assert_blocked(with_claims, attempts, "claim_predictions", "after_cutoff", "ash")


@pytest.mark.parametrize("column", ["title", "doi", "pmid", "quotation", "result", "text"])
def test_a_request_that_gives_the_paper_away_is_never_sent(with_claims, column):
    secrets = " ".join(with_claims.column(f"select {column} from claims"))
    with_claims.write("prompts/forecast_claim.md", f"{{{{ claim }}}} Hint: {secrets}")
    calls = with_claims.calls()
    attempts = with_claims.attempt("claim_predictions")
    assert_blocked(with_claims, attempts, "claim_predictions", "no_leak_in_requests")
    assert with_claims.calls() == calls


def test_a_provisional_date_warns(with_claims):
    attempts = planted(with_claims, CLAIM_LOG, first_changed(provisional=True))
    assert finding_of(attempts["claims [autumn]"], "dates_are_final").status == "warned"


def test_refuted_claims_made_by_adding_not_warn():
    (check,) = (each for each in claim_checks.CLAIM_CHECKS if each.name == "wording_tells_nothing")
    texts = {"confirmed": "It does really help.", "refuted": "It does not help."}
    claims = [
        Claim(claim_id=f"{paper}{label}", paper_id=paper, label=label, text=text)
        for paper in "abcdefgh"
        for label, text in texts.items()
    ]
    found = check.run(None, Made({CLAIMS: claims}, ""))
    assert found.status == "warned"
    assert "negations" in found.message
