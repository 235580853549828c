"""`hypocast cluster move`, and which ledger a study opens afterwards."""

import os
import shutil

import pytest

from dagster_project.daemon_lock import as_only_daemon
from hypocast.study import moving
from hypocast.study.folder import StudyFolder
from hypocast.study.study import read_secrets, read_settings
from tests.cluster.moved import PASSWORD, files_with_password, refusal, with_password
from tests.support.daemon import free_port
from tests.support.studies import TrialStudy

pytestmark = pytest.mark.slow


def move(study):
    """The ledger alone, which spares the test the making of Dagster's tables."""
    folder = StudyFolder(study.root)
    return moving.move_ledger(folder, read_settings(folder), read_secrets(folder))


def is_on_postgres(study):
    with study.open() as opened:
        return type(opened.ledger.database).__name__ == "PostgresDatabase"


def test_a_moved_study_is_rebuilt_from_the_database_without_a_call(ready, finished_original):
    result = ready.cli("cluster", "move")
    calls = finished_original.calls()
    assert f"{calls:,} calls" in result.output
    assert is_on_postgres(ready)
    assert not (ready.root / "ledger.sqlite").exists()
    shutil.rmtree(ready.root / "tables")
    ready.run()
    assert (ready.calls(), ready.contents()) == (calls, finished_original.contents())
    assert "already" in ready.cli("cluster", "move").output
    assert PASSWORD not in result.output
    assert not files_with_password(ready)


def test_a_new_study_starts_its_ledger_in_the_database(study, servers):
    study.edit(cluster={})
    assert "hypocast cluster move" in refusal(study, "status")
    assert not (study.root / "ledger.sqlite").exists()
    move(study)
    assert is_on_postgres(study)


def test_a_study_in_use_is_not_moved(ready):
    with ready.open() as opened:
        assert "A run or another program is using" in refusal(ready, "cluster", "move")
        opened.records.append("note", "", {})
    with as_only_daemon(opened.folder, ""):
        assert "`hypocast ui` is running" in refusal(ready, "cluster", "move")
    assert not is_on_postgres(ready)


@pytest.mark.parametrize("step", ["_give_identity", "write_move", "_retire_file"])
def test_an_interrupted_move_is_finished_by_the_next(ready, monkeypatch, step):
    calls = ready.calls()

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(moving, step, interrupt)
        assert ready.cli("cluster", "move").exit_code == 130
    with ready.open() as opened:
        opened.records.append("note", "", {"written": "between the two"})
    move(ready)
    assert not (ready.root / "ledger.sqlite").exists()
    with ready.open() as opened:
        assert (len(opened.records.list("note")), opened.ledger.calls.count()) == (1, calls)


def test_another_studys_database_is_not_joined(ready, tmp_path):
    move(ready)
    other = TrialStudy.create(tmp_path / "other", cluster={})
    assert "another history" in refusal(other, "cluster", "move")
    assert not is_on_postgres(other)


def test_a_moved_study_opens_no_other_ledger(ready, postgres, tmp_path):
    move(ready)
    own = os.environ["HYPOCAST_DATABASE"]
    with ready.open() as opened:
        opened.ledger.backup(tmp_path / "twin" / "ledger.sqlite")

    os.environ["HYPOCAST_DATABASE"] = with_password(postgres.new_database())
    assert "holds no ledger" in refusal(ready, "status")
    assert "holds no ledger" in refusal(ready, "cluster", "move")
    move(TrialStudy.create(tmp_path / "twin", cluster={}))
    assert "holds another ledger" in refusal(ready, "status")
    del os.environ["HYPOCAST_DATABASE"]
    assert "HYPOCAST_DATABASE is not set" in refusal(ready, "status")

    os.environ["HYPOCAST_DATABASE"] = own
    ready.edit(cluster=None)
    assert "no `cluster` section" in refusal(ready, "status")
    assert not (ready.root / "ledger.sqlite").exists()


def test_a_database_that_lost_rows_is_refused(ready):
    move(ready)
    with ready.open() as opened:
        opened.ledger.database.execute("ALTER TABLE calls DISABLE TRIGGER append_only")
        opened.ledger.database.execute("DELETE FROM calls WHERE seq > 1")
    assert "has lost part" in refusal(ready, "status")


def test_a_lost_note_of_the_move_is_noticed_and_can_be_written_again(ready):
    move(ready)
    with ready.open() as opened:
        opened.records.append("note", "", {"written": "after the move"})
    (ready.root / "ledger.sqlite.moved").unlink()
    assert "Rename ledger.sqlite.old" in refusal(ready, "status")
    assert "Rename ledger.sqlite.old" in refusal(ready, "cluster", "move")
    (ready.root / "ledger.sqlite.old").rename(ready.root / "ledger.sqlite")
    move(ready)
    with ready.open() as opened:
        assert len(opened.records.list("note")) == 1


def test_a_moved_folder_works_under_another_name(moved, tmp_path):
    calls = moved.calls()
    renamed = TrialStudy(moved.root.rename(tmp_path / "моё исследование"))
    assert "already" in renamed.cli("cluster", "move").output
    assert (renamed.calls(), set(renamed.states().values())) == (calls, {"fresh"})


def test_a_backup_opens_on_one_machine(ready, tmp_path):
    move(ready)
    calls, contents = ready.calls(), ready.contents()
    result = ready.cli("backup", "--out", tmp_path / "copy")
    assert result.exit_code == 0, result.output
    del os.environ["HYPOCAST_DATABASE"], os.environ["HYPOCAST_BROKER"]
    copy = TrialStudy(tmp_path / "copy")
    copy.run()
    assert (copy.calls(), copy.contents()) == (calls, contents)


def test_an_unreachable_database_is_named_and_nothing_is_lost(ready):
    calls, own, place = ready.calls(), os.environ["HYPOCAST_DATABASE"], f"127.0.0.1:{free_port()}"
    nowhere = f"postgresql://hypocast:{PASSWORD}@{place}/study"
    os.environ["HYPOCAST_DATABASE"] = nowhere
    assert f"{place}/study cannot be used" in refusal(ready, "cluster", "move")
    assert ready.calls() == calls

    os.environ["HYPOCAST_DATABASE"] = own
    move(ready)
    os.environ["HYPOCAST_DATABASE"] = nowhere
    for command in (["run"], ["ui", "--port", free_port()], ["cluster", "worker"]):
        assert f"{place}/study cannot be used" in refusal(ready, *command)
    os.environ["HYPOCAST_DATABASE"] = own
    assert ready.calls() == calls


def test_an_unreachable_or_refusing_broker_is_named(moved, redis):
    for port in (free_port(), redis.port):
        os.environ["HYPOCAST_BROKER"] = f"redis://:{PASSWORD}2@127.0.0.1:{port}/0"
        for command in (["ui", "--port", free_port()], ["cluster", "worker"]):
            assert f"The broker at 127.0.0.1:{port}/0 cannot be used" in refusal(moved, *command)
