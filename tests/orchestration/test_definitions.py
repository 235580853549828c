"""The asset graph as Dagster sees it, and runs launched by hand."""

import dagster as dg
import pytest

from assets.catalogue import PIPELINE
from dagster_project.definitions import build_definitions
from dagster_project.jobs import step_jobs
from hypocast.pipeline.requests import open_requests
from hypocast.study.folder import STUDY_VARIABLE
from resources.defaults import default_resources
from sensors.housekeeping import study_changes
from tests.support.studies import model

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


@pytest.fixture(scope="module")
def definitions():
    return build_definitions()


@pytest.fixture
def instance(finished, monkeypatch):
    monkeypatch.setenv(STUDY_VARIABLE, str(finished.root))
    with dg.instance_for_test() as opened:
        tick(study_changes, opened)
        yield opened


def tick(sensor, instance, definitions=None):
    context = dg.build_sensor_context(
        instance_ref=instance.get_ref(), resources=default_resources(), definitions=definitions
    )
    with context:
        return sensor.evaluate_tick(context)


def launch(instance, step, key, **options):
    return step_jobs()[step].execute_in_process(
        QUIET, instance=instance, partition_key=key, raise_on_error=False, **options
    )


def ancestors(graph, name):
    parents = {key.to_user_string() for key in graph.get(dg.AssetKey(name)).parent_keys}
    return parents.union(*(ancestors(graph, parent) for parent in parents))


@pytest.mark.parametrize(
    "blind", ["generations", "predictions", "selection_lists", "claim_predictions"]
)
def test_no_lineage_leads_from_answers_to_what_must_be_blind(definitions, blind):
    graph = definitions.resolve_asset_graph()
    assert {"answer_keys", "verdicts"} <= ancestors(graph, "outcomes")
    assert not {"answer_keys", "verdicts"} & ancestors(graph, blind)


def test_every_asset_and_check_is_partitioned_but_those_that_span_cohorts(definitions):
    dg.Definitions.validate_loadable(definitions)
    graph = definitions.resolve_asset_graph()
    whole = {node.key.to_user_string() for node in graph.asset_nodes if not node.is_partitioned}
    assert whole == {"pooled_statistics", "current_status", "study_report"}
    for key in graph.asset_check_keys:
        assert graph.get_check_spec(key).partitions_def == graph.get(key.asset_key).partitions_def


def test_what_spends_money_starts_switched_off(definitions):
    assert {each.default_status for each in definitions.schedules} == {
        dg.DefaultScheduleStatus.STOPPED
    }
    on = {s.name for s in definitions.sensors if s.default_status == dg.DefaultSensorStatus.RUNNING}
    assert on == {"study_changes", "requested_runs", "failed_runs"}


def test_the_sensor_registers_a_new_model_and_shows_files_and_spend(finished, instance):
    assert instance.get_materialized_partitions(dg.AssetKey("generations")) == {"autumn|ash"}
    finished.edit(models=model("elm", "north"), roles={"generators": ["ash", "elm"]})
    tick(study_changes, instance)
    assert instance.get_dynamic_partitions("generator") == ["ash", "elm"]
    (record,) = instance.fetch_observations(dg.AssetKey("study_report"), limit=5).records
    assert record.asset_observation.metadata["calls"].value == finished.calls()


def test_a_changed_setting_is_observed_for_its_partition_alone(finished, instance):
    finished.edit(models={"cedar": {"effort": "low"}})
    tick(study_changes, instance)
    records = instance.fetch_observations(dg.AssetKey("verdicts_settings"), limit=10).records
    assert sorted(each.partition_key for each in records) == [
        "autumn|birch",
        "autumn|cedar",
        "autumn|cedar",
        "autumn|dogwood",
    ]


def test_a_run_shows_its_rows_preview_and_checks_by_partition(instance):
    result = launch(instance, "verdicts", "autumn|birch")
    (event,) = result.get_asset_materialization_events()
    metadata = event.materialization.metadata
    assert metadata["dagster/row_count"].value == 15
    assert metadata["headline"].value == "15 scores, 0 missing."
    assert len(metadata["preview"].records) == 5
    checks = result.get_asset_check_evaluations()
    assert {(each.partition, each.passed) for each in checks} == {("autumn|birch", True)}
    assert len(checks) == len(PIPELINE.maker("verdicts").checks)


def test_a_failed_check_is_recorded_and_stops_a_later_run_launched_by_hand(finished, instance):
    finished.write(
        "prompts/schemes/single/1-propose.md",
        " ".join(finished.column("SELECT doi FROM answer_keys")),
    )
    result = launch(instance, "generations", "autumn|ash")
    (check,) = result.get_asset_check_evaluations()
    assert (result.success, check.check_name, check.passed) == (False, "no_leak_in_requests", False)
    assert not result.get_asset_materialization_events()

    downstream = launch(instance, "predictions", "autumn|birch")
    assert not downstream.success
    assert not downstream.get_asset_materialization_events()


def test_one_table_of_a_step_can_be_launched_alone(instance):
    result = launch(instance, "tasks", "autumn", asset_selection=[dg.AssetKey("answer_keys")])
    assert [e.asset_key.to_user_string() for e in result.get_asset_materialization_events()] == [
        "answer_keys"
    ]


def test_a_model_that_left_its_role_is_not_called_from_the_ui(finished, instance):
    instance.add_dynamic_partitions("generator", ["birch"])
    calls = finished.calls()
    assert launch(instance, "generations", "autumn|birch").success
    assert finished.calls() == calls
    assert not (finished.root / "tables/generations/autumn/birch.parquet").exists()


def test_the_recheck_job_opens_a_round_and_the_sensor_launches_it(finished, instance, definitions):
    assert (
        definitions.resolve_job_def("recheck_cohorts")
        .execute_in_process(QUIET, instance=instance)
        .success
    )
    sensor = definitions.resolve_sensor_def("requested_runs")
    (request,) = tick(sensor, instance, definitions).run_requests
    assert (request.job_name, request.partition_key) == ("make_preprint_checks", "autumn")

    finished.run()
    assert not tick(sensor, instance, definitions).run_requests
    with finished.open() as study:
        assert open_requests(study.records) == {}


def test_checks_launched_alone_make_no_call(finished, instance, definitions):
    finished.edit(judging={"effort": "low"})
    calls = finished.calls()
    job = dg.define_asset_job("checks", dg.AssetSelection.checks_for_assets("verdicts"))
    merged = dg.Definitions.merge(definitions, dg.Definitions(jobs=[job]))
    result = merged.resolve_job_def("checks").execute_in_process(
        QUIET, instance=instance, raise_on_error=False
    )
    (event,) = result.get_step_failure_events()
    assert "when their asset is materialized" in event.step_failure_data.error.message
    assert finished.calls() == calls
