import hashlib
import json
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace
from datetime import date

import pytest

from hypocast.follow_up import registry
from hypocast.follow_up.registering import months_later
from hypocast.follow_up.tables import REGISTRY
from hypocast.results import write_results
from hypocast.storage.partitions import Partition
from tests.support.follow_up import REGISTERED, entries_of, register
from tests.support.full_results import full_results
from tests.support.in_process import fails, succeeds
from tests.support.studies import TrialStudy

pytestmark = pytest.mark.usefixtures("without_workers")


def tamper(study, sql, *values):
    with closing(sqlite3.connect(study.root / "ledger.sqlite")) as ledger, ledger:
        ledger.execute("DROP TRIGGER IF EXISTS records_no_update")
        ledger.execute("DROP TRIGGER IF EXISTS records_no_delete")
        assert ledger.execute(sql, values).rowcount


def test_the_list_is_frozen_with_as_many_rejected_from_the_same_tasks(registered):
    entries = entries_of(registered)
    lists = registered.sql("SELECT * FROM selection_lists WHERE method = 'single'")
    assert {e.hypothesis_id for e in entries if e.selected} == {
        row["hypothesis_id"] for row in lists if row["selected"]
    }
    pool = Counter((row["task_id"], row["selected"]) for row in lists)
    drawn = Counter(each.task_id for each in entries if not each.selected)
    assert drawn.total() > 0
    for task in {row["task_id"] for row in lists}:
        assert drawn[task] == min(pool[task, True], pool[task, False])
    first = entries[0]
    assert (first.registered_on, first.period_end) == (REGISTERED, date(2028, 11, 1))
    assert [line.split()[:2] for line in first.forecasts] == [["ash", "short"], ["birch", "short"]]
    assert "ash" not in first.judges
    assert all(each.query and each.intervention and each.readout for each in entries)


def test_anyone_can_recompute_the_digest_from_the_file(registered):
    previous = ""
    for line in (registered.root / "reports/registry/autumn.jsonl").read_text().splitlines():
        entry = json.loads(line)
        stated = entry.pop("entry_hash")
        assert entry["previous_hash"] == previous
        text = json.dumps(entry, sort_keys=True, separators=(",", ":"))
        previous = hashlib.sha256(text.encode()).hexdigest()
        assert previous == stated
    assert f"Digest: {previous}" in succeeds(registered, "verify", "--digest", previous.upper())


def test_registering_again_adds_only_what_is_new(registered):
    before, calls = entries_of(registered), registered.calls()
    assert "Nothing was added" in succeeds(registered, "register", "--method", "single")
    assert registered.calls() == calls
    output = succeeds(registered, "register")
    after = entries_of(registered)
    assert after[: len(before)] == before
    assert {each.method for each in after[len(before) :]} == {"omega"}
    assert after[-1].entry_hash in output
    covered = succeeds(registered, "verify", "--digest", before[-1].entry_hash)
    assert f"covers entries 1 to {len(before)}" in covered


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("DELETE FROM records", "was removed"),
        ("UPDATE records SET body = replace(body, 'With age', 'In youth')", "was changed"),
        ("UPDATE records SET body = 'not JSON'", "was changed"),
    ],
)
def test_changing_or_removing_any_entry_is_found_and_named(registered, change, said):
    entries = entries_of(registered)
    for entry in reversed(entries):
        tamper(registered, f"{change} WHERE kind = ? AND key = ?", registry.ENTRY, str(entry.entry))
        assert f"Entry {entry.entry} ({entry.hypothesis_id}) {said}" in fails(registered, "verify")
    assert "not as it was registered" in fails(registered, "follow")


def test_a_registration_removed_whole_is_found_by_its_table_and_by_its_digest(registered):
    last = entries_of(registered)[-1]
    tamper(registered, "DELETE FROM records WHERE kind LIKE 'registry_%'")
    assert f"({last.hypothesis_id}) of the `registry` table" in fails(registered, "verify")
    (registered.root / "tables/registry/autumn.parquet").unlink()
    register(registered, methods=["single"])
    succeeds(registered, "verify")
    assert "written anew" in fails(registered, "verify", "--digest", last.entry_hash)


def test_a_changed_table_or_file_is_found(registered):
    first, *middle, last = entries_of(registered)
    with registered.open() as study:
        rows = [replace(first, selected=not first.selected), *middle]
        study.store.publish(REGISTRY, Partition("autumn"), rows, fingerprint={})
    file = registered.root / "reports/registry/autumn.jsonl"
    file.write_text(file.read_text().replace(middle[0].text, "Something else."))
    output = fails(registered, "verify")
    assert f"({first.hypothesis_id}) of the `registry` table differs" in output
    assert f"({last.hypothesis_id}) is not in the `registry` table" in output
    assert f"({middle[0].hypothesis_id}) is not so in" in output


def test_mistakes_are_named_before_anything_is_paid_for(listed, tmp_path):
    study = TrialStudy.create(tmp_path / "not run")
    assert "hypocast run --cohort autumn" in fails(study, "register")
    assert "Nothing is registered" in fails(listed, "follow")
    assert "Nothing is registered" in fails(listed, "verify")
    assert "single" in fails(listed, "register", "--method", "singel")
    assert "no rule `best`" in fails(listed, "register", "--rule", "best")
    assert "64 hexadecimal" in fails(listed, "verify", "--digest", "abc")
    listed.edit(roles={"evidence_judges": ["ash", "birch"]})
    assert "needs 3 judges" in fails(listed, "register")


def test_a_cohort_is_registered_under_one_rule(registered):
    registered.edit(rules={"lenient": {"panel": ["birch"]}})
    registered.run("selection_lists")
    assert "One cohort tests one rule" in fails(registered, "register", "--rule", "lenient")


def test_a_prompt_that_gives_the_reference_away_is_not_sent(listed):
    references = " ".join(listed.column("SELECT reference FROM answer_keys"))
    listed.write("prompts/follow_up_criteria.md", references + " {{ hypothesis }}")
    calls = listed.calls()
    with pytest.raises(AssertionError, match="no_leak_in_requests"):
        register(listed)
    assert (listed.calls(), entries_of(listed)) == (calls, [])


def test_refused_criteria_are_flagged_and_never_searched_for(listed, server):
    listed.edit(simulator={"url": server.url})
    server.faults.refusing = {"dogwood"}
    register(listed, methods=["single"])
    with listed.open() as study:
        checks = study.attempts.last("registry", Partition("autumn")).checks
    assert [check.name for check in checks if check.status == "warned"] == ["can_be_compared"]
    succeeds(listed, "follow")
    assert set(listed.column("SELECT search FROM current_status")) == {"no_query"}


def test_an_imported_list_keeps_the_times_of_its_forecasts(tmp_path):
    results = full_results(4, generators=("alder",), methods=("single",))
    told = (replace(task, reference="Kinase loss is the cause") for task in results.tasks)
    write_results(replace(results, tasks=tuple(told)), tmp_path / "folder")
    nobody = {"generators": [], "predictors": []}
    study = TrialStudy.create(tmp_path / "study", cohorts=None, roles=nobody, selection=None)
    succeeds(study, "import", tmp_path / "folder")
    study.run("outcomes")
    succeeds(study, "register")
    entry = entries_of(study)[0]
    given = {p.answered_at for p in results.predictions if p.hypothesis_id == entry.hypothesis_id}
    assert {moment.isoformat() for moment in given} <= {f.split()[-1] for f in entry.forecasts}
    assert entry.imported
    assert entry.registered_on == REGISTERED


def test_a_labs_shortlist_is_registered_and_followed(tmp_path):
    study = TrialStudy.create(tmp_path / "study", cohorts=None)
    ideas = [
        f'Why do wounds heal slowly?,"Enzyme {n}) OR (cancer[ti] slows them."' for n in range(30)
    ]
    study.write("ideas.csv", "\n".join(["question,hypothesis", *ideas]))
    succeeds(study, "shortlist", study.root / "ideas.csv", "--out", tmp_path / "list.csv")
    succeeds(study, "register")
    assert "0 supported, 0 contradicted" in succeeds(study, "follow")
    assert set(study.column("SELECT source_match FROM current_status")) == {"no_reference"}


def test_months_end_where_calendars_do():
    assert months_later(date(2026, 12, 31), 2) == date(2027, 2, 28)
    assert months_later(date(2026, 11, 1), 1) == date(2026, 12, 1)
