import csv
import io
import json
import random
from collections import Counter
from dataclasses import replace

import pytest
from lxml import etree

from hypocast.cohort.tables import LogEntry
from hypocast.report import Context, render_report
from hypocast.report.context import CheckNote
from hypocast.report.numbers import Shown
from hypocast.report.sections.papers import flow
from hypocast.results import FILES, Results
from hypocast.results.rows import AuditRow
from hypocast.statistics.analyses import compute_statistics
from hypocast.statistics.estimate import Estimate
from tests.support.full_results import by_key, full_results, with_design
from tests.support.reports import (
    NAMES,
    SCRIPT,
    marked_up_results,
    page_of,
    report_of,
    small_results,
    tasks_of,
    words,
)


def table_rows(files, name):
    return list(csv.DictReader(io.StringIO(files[f"tables/{name}.csv"].decode())))


def test_the_first_seven_tables_keep_their_numbers_and_every_figure_is_drawn(whole):
    files = whole[2]
    page = page_of(files)
    names = "match-rates method-differences originality prompts claims selection-stages"
    for number, name in enumerate([*names.split(), "selection-against-coins"], 1):
        assert words(page, f"table-{name}").startswith(f"Table {number} ")
        assert table_rows(files, name)
    figures = {"match-rates", "ppv-by-prevalence", "selection", "all-rules", "judge-agreement"}
    assert {path for path in files if path.endswith(".svg")} == {
        f"figures/{n}.svg" for n in figures
    }
    assert {link[1:] for link in page.xpath("//a/@href")} <= set(page.xpath("//@id"))


def test_every_file_of_a_simulation_says_so(whole):
    assert all(b"SIMULATED" in content for content in whole[2].values())


def test_a_real_cohort_is_not_called_simulated_and_row_order_changes_no_byte():
    results = small_results()
    estimates = compute_statistics(results)
    files = render_report(results, estimates)
    assert not any(b"SIMULATED" in content for content in files.values())

    def shuffled(rows):
        return random.Random(0).sample(list(rows), len(rows))

    mixed = replace(results, **{table.name: shuffled(results.rows_of(table)) for table in FILES})
    assert render_report(mixed, shuffled(estimates)) == files


def test_csv_columns_hold_the_statistics_that_they_name(whole):
    _, estimates, files = whole
    known = by_key(estimates)
    for table, column, key in [
        ("match-rates", "main_threshold", "match_rate/{}//main/rate"),
        ("match-rates", "strict_threshold", "match_rate/{}//strict/rate"),
        ("selection-stages", "after_the_gate", "selection/{}/gate/main/ppv"),
        ("selection-stages", "matches_lost_at_the_panel", "selection/{}/final/main/matches_lost"),
        ("selection-against-coins", "ppv_coin", "selection/{}/random_control/main/ppv"),
        ("selection-against-coins", "sensitivity", "selection/{}/final/main/sensitivity"),
    ]:
        rows = table_rows(files, table)
        assert len(rows) == 12
        for row in rows:
            stored = known[key.format(f"{row['generator']}/{row['method']}")]
            for part in ("value", "numerator", "denominator", "ci_low", "ci_high"):
                cell = row[column if part == "value" else f"{column}_{part}"]
                assert (float(cell) if cell else None) == getattr(stored, part)


def test_the_opening_is_short_and_gives_both_ends_of_a_range(whole):
    _, estimates, files = whole
    page = page_of(files)
    assert len(words(page, "findings").split()) < 600
    rates = [
        row.value
        for key, row in by_key(estimates).items()
        if key.startswith("match_rate/") and key.endswith("/single//main/rate")
    ]
    first = page.xpath("//*[@id='findings']//li[1]//data/@value")
    assert [float(value) for value in first[:2]] == [min(rates), max(rates)]
    assert "not a test on new tasks" in words(page, "findings")
    assert "the honest figure is" in words(page, "findings")


def test_the_browser_adds_up_to_the_statistics(whole):
    _, estimates, files = whole
    known, data = by_key(estimates), tasks_of(page_of(files))
    for number, group in enumerate(data["groups"]):
        own = [h for t in data["tasks"] for at, _, rows in t["sets"] if at == number for h in rows]
        outcomes, name = Counter(h[2] for h in own), f"{group['generator']}/{group['method']}"
        rate = known[f"match_rate/{name}//main/rate"]
        assert outcomes["match"] + outcomes["strict"] == rate.numerator
        assert outcomes["undecided"] == known[f"match_rate/{name}//main/undecided"].value
        assert (
            sum(h[3] == "selected" for h in own) == known[f"selection/{name}/final/main/size"].value
        )


def test_limits_name_gaps_overlap_and_the_rules_origin(whole):
    results, _, files = whole
    limits = words(page_of(files), "limits")
    assert f"{sum(row.status == 'refused' for row in results.sets)} refused" in limits
    assert f"Scores not given: {sum(row.score is None for row in results.verdicts)}." in limits
    for phrase in ("has not met new tasks", "model-labelled", "cedar is both judge and predictor"):
        assert phrase in limits


def test_limits_name_constant_answers_kin_judges_and_what_a_study_knows():
    results = with_design(small_results(), deciding_judges={"alder": ("fir", "gum", "cedar")})
    results = replace(
        results,
        verdicts=[replace(v, score=0) if v.judge == "gum" else v for v in results.verdicts],
        predictions=[
            replace(p, answer="no") if p.predictor == "elm" else p for p in results.predictions
        ],
    )
    context = Context(
        log=[LogEntry(paper_id="1", status="admitted", reason="passed", provisional=True)],
        preprint_answers={"pubmed": {"none": 1}},
        checks=[CheckNote("generations", "no_leak", False, "Imported rows have no requests.")],
    )
    page = page_of(report_of(results, context))
    for phrase in (
        "The judge gum gave every hypothesis the same score",
        "The predictor elm always said no",
        "fir decides outcomes of alder",
        "Not used: OpenAlex locations",
        "For 1 paper the search is provisional",
        "not the same as passing: no leak",
    ):
        assert phrase in words(page, "limits")
    assert "The rule selected no “single” hypothesis" in words(page, "findings")


def test_an_audit_stands_beside_the_judges_figures():
    results = small_results(12)
    people = [
        AuditRow(hypothesis_id=row.hypothesis_id, stratum="all", weight=1, score=0)
        for row in results.hypotheses
    ]
    files = report_of(replace(results, audit=people))
    (row,) = table_rows(files, "match-rates")
    assert float(row["main_audited"]) < float(row["main_threshold"])
    assert "by the judges alone" in words(page_of(files), "findings")
    assert any(row["ppv_audited"] for row in table_rows(files, "selection-against-coins"))


def test_markup_stays_text_in_every_format():
    files = report_of(marked_up_results())
    page = page_of(files)
    assert len(page.xpath("//script")) == 2
    assert not page.xpath("//b | //*[@onerror]")
    assert SCRIPT in page.findtext(".//title")
    assert tasks_of(page)["tasks"][0]["title"] == SCRIPT
    drawn = {path: list(etree.XML(files[path]).itertext()) for path in files if ".svg" in path}
    assert NAMES["birch"] in drawn["figures/match-rates.svg"]
    assert "'=1+1" in [row["generator"] for row in table_rows(files, "match-rates")]
    assert r"| \<b\>\$\\x\$\|\*a\* |" in files["tables/match-rates.md"].decode()


@pytest.mark.parametrize("absent", ["verdicts", "predictions", "models", "hypotheses", "all"])
def test_absent_files_are_named_and_never_shown_as_zero(absent):
    lacking = {absent: ()}
    if absent == "hypotheses":
        lacking = {t.name: () for t in FILES if t.name not in ("tasks", "models")}
    results = Results() if absent == "all" else replace(small_results(2), **lacking)
    page = page_of(report_of(results))
    assert f"no rows of {'hypotheses' if absent == 'all' else absent}.csv" in words(page, "skipped")
    shown = {json.loads(key)[0] for key in page.xpath("//data/@data-key")}
    assert ("match_rate" in shown) == (absent == "predictions")
    assert "selection" not in shown
    assert "was written and scored" not in page.text_content() or absent == "predictions"


def test_a_cohort_whose_judges_all_failed_has_undefined_rates():
    results = full_results(2, generators=("alder",), methods=("single", "omega"))
    files = report_of(replace(results, verdicts=[replace(v, score=None) for v in results.verdicts]))
    assert [row["main_threshold"] for row in table_rows(files, "match-rates")] == ["", ""]
    assert "undefined" in files["tables/match-rates.md"].decode()
    assert "How often models match" not in words(page_of(files), "findings")


def test_the_flow_loses_no_record_whatever_its_reason():
    reasons = ["review", "review", "early_preprint", "leak", "never_heard_of", "not_checked"]
    log = [LogEntry(paper_id="x", status="excluded", reason=reason) for reason in reasons]
    stages = flow([*log, LogEntry(paper_id="y", status="admitted", reason="passed")], checked=True)
    assert [stage.count for stage in stages] == [7, 5, 3, 1]
    assert stages[2].left["never heard of"] == 1


@pytest.mark.parametrize(
    ("columns", "unit", "expected"),
    [
        ({"value": 0.132, "numerator": 33, "denominator": 250, "ci_low": 0.092, "ci_high": 0.176},
         "percent", "13.2% 33/250; 95% CI 9.2–17.6"),
        ({"value": -0.068, "ci_low": -0.136, "ci_high": 0.0},
         "points", "−6.8 points 95% CI −13.6 to 0.0"),
        ({"value": 1.0, "numerator": 3, "denominator": 3}, "percent", "100.0% 3/3; no interval"),
        ({"numerator": 0, "denominator": 0}, "percent", "undefined 0/0"),
    ],
)  # fmt: skip
def test_numbers_in_words(columns, unit, expected):
    shown = Shown(Estimate(analysis="a", metric="m", **columns), unit)
    assert f"{shown.value} {shown.detail}" == expected
