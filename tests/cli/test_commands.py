"""The commands that need no worker, as a user meets them."""

import json

import pytest

from tests.support.studies import TrialStudy, csv_rows, model


def test_a_missing_key_is_refused_before_any_call(study, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)
    study.edit(models={"birch": {"vendor": "anthropic", "api": "anthropic", "base_url": None}})
    result = study.cli("run")
    assert result.exit_code == 1
    assert "ANTHROPIC_API_KEY" in result.output
    assert study.calls() == 0


def test_a_model_with_no_price_is_named_and_not_taken_as_free(study):
    study.edit(models={"cedar": {"price": None}}, budget_usd=10)
    plan = json.loads(study.cli("plan", "--json").stdout)
    assert (plan["unpriced_models"], plan["cost_high_usd"]) == (["cedar"], None)
    assert "`cedar` has no `price`" in study.cli("run").output
    assert study.calls() == 0


def test_plan_gives_a_range_that_holds_the_cost(finished):
    finished.edit(models=model("elm", "north"), roles={"generators": ["ash", "elm"]})
    plan = json.loads(finished.cli("plan", "--json").stdout)
    assert "18 new calls" in finished.cli("plan").output
    before = finished.one("SELECT sum(cost_usd) FROM calls")
    finished.run("verdicts", "predictions")
    spent = finished.one("SELECT sum(cost_usd) FROM calls") - before
    assert plan["new_calls"] == 18
    assert plan["cost_low_usd"] <= spent <= plan["cost_high_usd"]


def test_status_says_what_is_stale_and_why_and_what_was_spent(finished):
    finished.edit(generation={"effort": "low"})
    lines = finished.cli("status").output.splitlines()
    assert lines[0].startswith("SIMULATED")
    assert any("generations" in line and "changed: generation" in line for line in lines)
    assert any(line.split()[:2] == ["birch", "judge"] for line in lines)
    assert lines[-1].startswith(f"{finished.calls()} calls, $")
    states = json.loads(finished.cli("status", "--json").stdout)["partitions"]
    assert {each["state"] for each in states if each["asset"] == "tasks"} == {"fresh"}


def test_sql_prints_csv_and_every_asset_is_a_table_with_a_cohort(finished):
    rows = csv_rows(
        finished.cli("sql", "SELECT cohort, count(*) AS n FROM verdicts GROUP BY 1").stdout
    )
    assert rows == [{"cohort": "autumn", "n": "45"}]
    with finished.survey() as survey:
        assets = {table.name for table in survey.pipeline.tables}
    columns = "SELECT table_name FROM information_schema.columns WHERE column_name = 'cohort'"
    assert set(finished.column(columns)) == assets | {"calls"}


def test_sql_on_a_study_that_has_not_run_gives_typed_empty_tables(study):
    assert study.cli("sql", "SELECT sum(score) AS s FROM verdicts, calls").stdout == 's\n""\n'


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["sql", "SELECT * FROM verdict"], "The tables are:"),
        (["sql", "SELEC 1"], "syntax error"),
        (["sql", " "], "Give a query"),
        (["run", "--until", "task"], "Did you mean `tasks`"),
        (["plan", "--cohort", "autum"], "Did you mean `autumn`"),
        (["status", "--study", "nowhere"], "hypocast init"),
        (["quarantine", "--reason", "Bad"], "Say which calls"),
        (["quarantine", "--reason", "Bad", "--model", "oak"], "No call has `oak`"),
        (["quarantine", "--reason", "Bad", "--since", "2020-01-01"], "No call meets"),
        (["sql", "DELETE FROM calls"], "can only be read"),
        (["quarantine", "--reason", "Bad", "--since", "Monday"], "is no time"),
        (["power", "--rate", "0.1"], "exactly one of"),
        (["power", "--width", "0.1"], "is not finished"),
        (["audit", "draw", "--out", "sheet.csv"], "is not finished"),
    ],
    ids=str,
)
def test_a_mistake_ends_with_one_message(study, arguments, advice):
    result = study.cli(*arguments)
    assert result.exit_code == 1
    assert advice in result.output


def test_demo_never_runs_a_study_that_could_spend_money(tmp_path):
    live = TrialStudy(tmp_path)
    assert live.cli("init", "--preset", "preprint").exit_code == 0
    assert "not a demo" in live.cli("demo", tmp_path).output


def test_doctor_names_what_to_fix(study, server):
    study.edit(simulator={"url": server.url}, literature={"retry_wait_s": 0})
    assert study.cli("doctor").exit_code == 0
    server.faults.bad_key, server.faults.down = {"birch"}, {"openalex"}
    result = study.cli("doctor")
    failed = [line.split()[1] for line in result.output.splitlines() if line.startswith("✗")]
    assert result.exit_code == 1
    assert {name.rstrip(":") for name in failed} == {"birch", "openalex"}


def test_an_audit_goes_out_blind_and_comes_back_into_the_statistics(finished, tmp_path):
    sheet = tmp_path / "audit.csv"
    assert finished.cli("audit", "draw", "--size", 12, "--out", sheet).exit_code == 0
    rows = csv_rows(sheet.read_text(encoding="utf-8-sig"))
    assert len(rows) == 12
    sheet.write_text(
        "code;score\n" + "".join(f"{row['code']};{n % 5}\n" for n, row in enumerate(rows))
    )
    assert "12 new" in finished.cli("audit", "read", sheet, "--by", "A colleague").output
    calls = finished.calls()
    finished.run("statistics")
    assert finished.one("SELECT count(value) FROM statistics WHERE analysis = 'audit_corrected'")
    assert finished.calls() == calls


def test_power_takes_rate_and_cost_from_the_study(finished):
    finished.edit(cohorts={"autumn": {"tasks": 12}})
    finished.run("statistics")
    per_task = finished.one("SELECT sum(cost_usd) FROM calls") / 12
    output = finished.cli("power", "--width", 0.1).output
    assert f"At ${per_task:.2g} a task" in output
    assert "simulated results for 12 tasks" in output


def test_a_study_that_cannot_run_has_no_plan(finished):
    finished.edit(cohorts={"autumn": {"exclude": {"123": "Off topic"}}})
    result = finished.cli("plan", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "123, which is no paper" in result.output
