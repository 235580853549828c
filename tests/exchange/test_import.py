from dataclasses import replace
from datetime import date, timedelta

import pytest

from hypocast.exchange.importing import import_results
from hypocast.results import read_results, write_results
from hypocast.selection.freezing import frozen_rules
from hypocast.settings.protocol import ChosenOn
from hypocast.statistics.analyses import compute_statistics
from hypocast.statistics.estimate import STATISTICS
from hypocast.statistics.provenance import evidence_for
from hypocast.statistics.view import View
from hypocast.storage.partitions import Partition
from hypocast.study.cohorts import choose_backfill
from hypocast.study.results import cohort_design
from tests.support.follow_up import following, register
from tests.support.full_results import FREEZE, RULE, by_key, full_results, with_design
from tests.support.in_process import fails, history, succeeds
from tests.support.studies import TrialStudy, csv_rows, model


def with_texts(tasks=2, **options):
    results = full_results(tasks, generators=("alder", "birch"), methods=("single",), **options)
    told = (replace(task, reference="=Kinase loss is the cause") for task in results.tasks)
    return replace(results, tasks=tuple(told))


def saved(results, tmp_path):
    write_results(results, tmp_path / "folder")
    return tmp_path / "folder"


def statistics(study, cohort="autumn"):
    with study.open() as opened:
        return by_key(opened.store.read(STATISTICS, Partition(cohort)))


def test_an_export_imported_into_a_study_without_models_exports_the_same(bare, export, tmp_path):
    succeeds(bare, "import", export)
    assert bare.calls() == 0
    assert set(bare.states().values()) <= {"fresh", "missing"}
    succeeds(bare, "export", "--out", tmp_path / "again")
    for name in ("statistics", "tasks", "hypotheses", "sets", "predictions", "random_control"):
        path = f"{name}.csv"
        assert (tmp_path / "again" / path).read_bytes() == (export / path).read_bytes()
    assert bare.column("SELECT DISTINCT imported FROM predictions") == [True]
    checks = csv_rows((tmp_path / "again" / "checks.csv").read_text())
    of_requests = ("no_leak_in_requests", "no_tools", "one_model_id", "reviewer_found_no_leak")
    assert {row["status"] for row in checks if row["check"] in of_requests} == {"not_verifiable"}

    before = history(bare)
    assert "Nothing was added" in succeeds(bare, "import", export, "--name", "other")
    assert history(bare) == before


def test_a_new_predictor_is_backfilled_and_the_list_followed(
    finished_original, export, tmp_path, monkeypatch
):
    predictors = {"predictors": ["ash", "birch", "elm"]}
    study = TrialStudy.create(
        tmp_path / "new", cohorts=None, models=model("elm", "up"), roles=predictors
    )
    output = succeeds(study, "import", export)
    assert "3 new calls" in output
    assert study.calls() == 0
    assert statistics(study) == statistics(finished_original)

    succeeds(study, "import", export, "--no-backfill")
    assert study.plan().new_calls == 0
    succeeds(study, "import", export, "--backfill")
    study.run("statistics")
    assert study.column("SELECT model FROM calls") == ["elm"] * 3
    assert study.column("SELECT DISTINCT predictor FROM predictions WHERE NOT imported") == ["elm"]
    assert any("/elm" in key for key in statistics(study))

    monkeypatch.setattr("hypocast.simulator.minds.follow_up.JUDGE_SLIP_RATE", 0)
    register(study)
    times = finished_original.column("SELECT answered_at FROM predictions")
    with following(study, tmp_path / "later") as later:
        entry = next(each for each in later.entries if each.selected)
        assert entry.imported
        assert entry.source_authors
        assert any(time.isoformat() in line for time in times for line in entry.forecasts)
        later.publish(entry)
        later.follow(10)
        assert later.status(entry)["state"] == "supported"


def test_a_new_generator_joins_by_the_imported_design(tmp_path):
    results = with_texts()
    results = replace(results, claims=(), claim_predictions=())
    versions = {"two": {"alder": ("cedar", "dogwood", "gum")}}
    folder = saved(with_design(results, panel_versions=versions), tmp_path)
    models = {**model("oak", "up"), "ash": None}
    study = TrialStudy.create(tmp_path / "new", cohorts=None, generation={"set_size": 2})
    study.edit(models=models, selection=None, roles={"generators": ["oak"], "predictors": []})
    with study.open() as opened:
        choose_backfill(opened.records, import_results(opened, folder).cohort, True)
    study.run("outcomes")
    assert study.column("SELECT size FROM generation_sets WHERE generator = 'oak'") == [5, 5]
    assert study.column("SELECT DISTINCT generator FROM outcomes WHERE version = 'two'") == [
        "alder"
    ]


def test_a_folder_made_elsewhere_gives_the_statistics_of_analyze(bare, tmp_path):
    """With claims, ideas, gaps, a second panel, and neither sets nor positions."""
    results = with_texts(4, mishaps=0.15)
    unplaced = tuple(replace(each, position=None) for each in results.hypotheses)
    versions = {"two": {"alder": ("cedar", "dogwood", "gum")}}
    results = with_design(replace(results, sets=(), hypotheses=unplaced), panel_versions=versions)
    folder = saved(results, tmp_path)
    with bare.open() as study:
        import_results(study, folder)
    bare.run("statistics")
    assert statistics(bare) == by_key(compute_statistics(read_results(folder)))
    assert bare.one("SELECT count(*) FROM ideas") == len(results.ideas)
    assert bare.column("SELECT DISTINCT reference FROM answer_keys") == [
        "=Kinase loss is the cause"
    ]


@pytest.mark.parametrize("former", ["autumn", ""])
@pytest.mark.parametrize("frozen_at", [None, FREEZE, FREEZE + timedelta(days=1)])
@pytest.mark.parametrize("chosen_on", [None, (), ("autumn",), ("AUTUMN", "alder"), ("spring",)])
def test_renaming_leaves_the_provenance_as_it_was(bare, tmp_path, former, frozen_at, chosen_on):
    data = chosen_on and (ChosenOn(cohort=chosen_on[0], generators=chosen_on[1:]),)
    rule = RULE.model_copy(update={"frozen_at": frozen_at, "chosen_on": data})
    results = with_design(with_texts(1), cohort=former, selection=rule)
    with bare.open() as study:
        import_results(study, saved(results, tmp_path), "renamed")
        design = cohort_design(study, study.cohort("renamed"))
    before, after = (
        [evidence_for(view, "main", group) for group in view.groups]
        for view in (View(results), View(replace(results, design=design)))
    )
    assert after == before


def test_the_study_s_own_rule_knows_a_renamed_cohort(export, tmp_path):
    own = {"gate": None, "panel": ["birch"], "name": "own", "chosen_on": [{"cohort": "autumn"}]}
    study = TrialStudy.create(tmp_path / "new", cohorts=None, selection=own)
    with study.open() as opened:
        choose_backfill(opened.records, import_results(opened, export, "renamed").cohort, True)
        rule = frozen_rules(opened, opened.cohort("renamed"))["own"]
    assert ChosenOn(cohort="renamed") in rule.chosen_on


def changed(results, table, **changes):
    return replace(results, **{table: [replace(row, **changes) for row in getattr(results, table)]})


def chosen_on_spring(results):
    rule = RULE.model_copy(update={"chosen_on": (ChosenOn(cohort="spring"),)})
    return with_design(results, selection=rule)


@pytest.mark.parametrize(
    ("spoil", "name", "message"),
    [
        (lambda r: changed(r, "hypotheses", text=""), "c", "hypotheses.csv has no `text` in 10 of"),
        (lambda r: changed(r, "tasks", reference=""), "c", "tasks.csv has no `reference`"),
        (lambda r: replace(r, verdicts=()), "c", "no rows of verdicts.csv"),
        (lambda r: r, "../up", "cannot be a name"),
        (lambda r: changed(r, "models", vendor="A, B"), "c", "column `vendor`: 'A, B' cannot be"),
        (lambda r: with_design(r, deciding=5), "c", "has 3 of 5 deciding judges"),
        (
            lambda r: with_design(r, deciding_judges={"alder": ("fir", "gum", "cedar")}),
            "c",
            "A judge from the vendor of `alder`",
        ),
        (lambda r: changed(r, "models", cutoff=date(2026, 9, 1)), "c", "public by its cutoff"),
        (chosen_on_spring, "Spring", "chosen on another cohort named `Spring`"),
    ],
)
def test_an_unfit_folder_is_refused_by_its_cause(bare, tmp_path, spoil, name, message):
    assert message in fails(bare, "import", saved(spoil(with_texts(1)), tmp_path), "--name", name)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"id": "ash-2"}, "in study.yaml `ash` is ash-2"),
        ({"vendor": "up"}, "`ash` is ash from north"),
        ({"cutoff": "2026-01"}, "has the cutoff 2026-04-30 in models.csv"),
        ({"base_url": "http://127.0.0.1:1/v1"}, "simulated in models.csv and real in study.yaml"),
    ],
)
def test_another_model_of_the_same_name_is_refused(export, tmp_path, entry, message):
    study = TrialStudy.create(tmp_path / "new", cohorts=None, models={"ash": entry})
    assert message in fails(study, "import", export)


def test_a_later_entry_cannot_take_an_imported_name(bare, export):
    with bare.open() as study:
        import_results(study, export)
    bare.edit(models=model("ash", "north", id="ash-2"))
    assert "rename the entry" in fails(bare, "status")


def test_a_taken_name_is_refused(study, export):
    assert "another cohort named `AUTUMN`" in fails(study, "import", export, "--name", "AUTUMN")


def test_an_export_that_fails_its_checksums_is_refused(bare, export):
    with (export / "verdicts.csv").open("a") as file:
        file.write("\n")
    assert "Changed: verdicts.csv" in fails(bare, "import", export)


def test_a_failure_half_way_leaves_the_study_as_it_was(bare, export, monkeypatch):
    def full_disk(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("hypocast.exchange.importing.freeze_panels", full_disk)
    assert "No space left" in fails(bare, "import", export)
