"""Claims and ideas reach the statistics, and come back the same from a results folder."""

import pytest

from hypocast.exchange.importing import import_results
from hypocast.pipeline.steps import Node
from hypocast.results import write_results
from hypocast.storage.partitions import Partition
from hypocast.study.cohorts import choose_backfill
from hypocast.study.results import cohort_results
from tests.support.studies import TrialStudy, model

ANALYSES = (
    "select analysis, generator, method, subject, metric, value, ci_low, ci_high from statistics "
    "where regexp_matches(analysis, 'claims|originality|selected_vs') order by all"
)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    study = TrialStudy.create(
        tmp_path_factory.mktemp("whole"),
        methods=["single", "omega"],
        claims={"papers": 25},
        originality={"keywords": 25, "judges": 1},
    )
    study.run("statistics")
    return study


def estimate(study, where):
    (row,) = study.sql(f"select * from statistics where {where}")
    return row


def test_the_planted_effects_are_found(whole):
    gain = estimate(whole, "analysis = 'originality_difference' and metric = 'originality'")
    assert (gain["method"], gain["subject"]) == ("omega", "single")
    assert gain["ci_low"] > 0
    accuracy = "analysis = 'claims' and metric = 'accuracy' and subject = '{}'"
    assert estimate(whole, accuracy.format("ash"))["ci_low"] > 0.5
    assert estimate(whole, accuracy.format("random_control"))["denominator"] == 50
    signed = whole.one("select count(favourable) from claims")
    assert 0 < signed == estimate(whole, accuracy.format("favourable"))["denominator"]


def test_an_import_gives_the_same_figures_and_asks_only_a_new_predictor(whole, tmp_path):
    with whole.survey() as survey:
        inputs = survey.inputs(Node(survey.pipeline.maker("statistics"), Partition("autumn")))
        results = cohort_results(survey.study, survey.study.cohort("autumn"), inputs)
    write_results(results, tmp_path / "results")
    other = TrialStudy.create(tmp_path / "study", cohorts=None)
    with other.open() as study:
        import_results(study, tmp_path / "results")
        choose_backfill(study.records, "autumn", True)
    other.run("statistics")
    assert other.calls() == 0
    assert other.sql(ANALYSES) == whole.sql(ANALYSES) != []
    other.edit(models=model("elm", "far"), roles={"predictors": ["ash", "birch", "elm"]})
    other.run("claim_predictions")
    asked = "select model, count(distinct subject) as claims from calls group by 1"
    assert other.sql(asked) == [{"model": "elm", "claims": 50}]
