"""Figures that others have printed, through the product's own functions."""

import csv
import json
from statistics import mean

import pytest

from hypocast.results import Design, Results, read_results, rows
from hypocast.settings.analysis import AnalysisSettings
from hypocast.statistics.estimate import STATISTICS
from tests.support.full_results import table_of
from tests.support.shared_data import SHARED_DATA, needs_shared_data

pytestmark = needs_shared_data

QUICK = Design(analysis=AnalysisSettings(resamples=100))


def saved_rows(name):
    with (SHARED_DATA / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def printed():
    return table_of(read_results(SHARED_DATA / "printed-counts" / "results"))


def test_every_printed_count(printed):
    expected = saved_rows("printed-counts/expected.csv")
    assert len(expected) == 61
    for row in expected:
        found = printed["/".join(row[column] for column in STATISTICS.key)]
        digits = len(row["value"].partition(".")[2])
        assert round(found.value, max(digits, 2)) == float(row["value"]), row
        if row["numerator"]:
            counts = (int(row["numerator"]), int(row["denominator"]))
            assert (found.numerator, found.denominator) == counts, row


@pytest.mark.parametrize(
    ("key", "interval"),
    [
        ("claims///unanimous//ppv", (0.767, 1.0)),
        ("claims///unanimous//sensitivity", (0.32, 0.60)),
        ("claims///random_control//ppv", (0.429, 0.611)),
    ],
)
def test_printed_intervals_of_claims(printed, key, interval):
    # Another seed moves a percentile to the neighbouring fraction, such as 23/30 to 20/26.
    assert (printed[key].ci_low, printed[key].ci_high) == pytest.approx(interval, abs=0.003)


def test_brainbench_mean_accuracy():
    items = [r for r in saved_rows("brainbench/model_predictions.csv") if r["item_set"] == "human"]
    claims = {
        rows.ClaimRow(
            claim_id=item["item_row"],
            paper_id=item["doi"],
            label="confirmed" if item["label"] == "1" else "refuted",
        )
        for item in items
    }
    answers = [
        rows.ClaimPredictionRow(
            claim_id=item["item_row"],
            predictor=item["model"],
            answer="yes" if item["prediction"] == "1" else "no",
        )
        for item in items
    ]
    table = table_of(Results(design=QUICK, claims=list(claims), claim_predictions=answers))
    models = {item["model"] for item in items}
    assert len(models) == 15
    assert round(mean(table[f"claims///{m}//accuracy"].value for m in models), 3) == 0.814


def test_moose_chem_kappa():
    lines = (SHARED_DATA / "moose-chem" / "judged_hypotheses.jsonl").read_text("utf-8").splitlines()
    judged = dict(enumerate(map(json.loads, lines)))
    hypotheses = [
        rows.HypothesisRow(
            hypothesis_id=str(n), task_id=str(item["paper_index"]), generator="g", method="single"
        )
        for n, item in judged.items()
    ]
    verdicts = [
        rows.VerdictRow(hypothesis_id=str(n), judge=judge, score=item[column])
        for n, item in judged.items()
        for judge, column in (("experts", "expert_score"), ("gpt-4o", "gpt4o_score"))
    ]
    table = table_of(Results(design=QUICK, hypotheses=hypotheses, verdicts=verdicts))
    assert table["judge///gpt-4o/main/yes_rate"].numerator == 308
    assert table["judge///experts/main/yes_rate"].numerator == 146
    assert round(table["judge_agreement///experts vs gpt-4o/main/cohen_kappa"].value, 3) == 0.293
