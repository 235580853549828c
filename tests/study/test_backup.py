import shutil
import threading
from pathlib import Path

from assets.catalogue import PIPELINE
from hypocast.pipeline.preflight import refuse_unready
from hypocast.pipeline.scheduling import Target
from hypocast.study.backup import back_up_study
from tests.support.in_process import fails, succeeds
from tests.support.studies import TrialStudy, model

TASKS = (
    "background,question,reference,key_elements,date\n"
    "Old muscle heals slowly.,Why?,Stem cells lose a kinase.,kinase,2026-09-01\n"
)


def test_a_backup_alone_rebuilds_the_same_tables_with_no_call_or_key(
    finished, server, tmp_path, monkeypatch
):
    outside = tmp_path / "elsewhere" / "my tasks.csv"
    outside.parent.mkdir()
    outside.write_text(TASKS)
    finished.write(".env", "LAB_KEY=sk-live-7f3a9c1d2e\n")
    finished.write("prompts/rate_hint.md", "Rate the hint in {{ question }} of {{ reference }}.")
    ready = {"tasks_file": "../elsewhere/my tasks.csv", "boundary": "2026-06-30"}
    served = model("elm", "up", base_url=f"{server.url}/up/v1", api_key_env="LAB_KEY")
    finished.edit(
        cohorts={"ready": ready}, models=served, roles={"predictors": ["ash", "birch", "elm"]}
    )
    finished.run("statistics")
    tables, calls = finished.contents(), finished.calls()

    assert "my tasks.csv is in the copy" in succeeds(finished, "backup", "--out", tmp_path / "copy")
    shutil.rmtree(finished.root)
    shutil.rmtree(outside.parent)
    copy = TrialStudy(tmp_path / "copy")
    assert not any(b"sk-live" in p.read_bytes() for p in copy.root.rglob("*") if p.is_file())
    monkeypatch.setattr("httpx2.AsyncClient.send", None)
    with copy.open() as opened:
        refuse_unready(PIPELINE, opened, Target())
    copy.run("statistics")
    rebuilt = copy.contents()
    assert {("statistics", "autumn"), ("statistics", "ready")} <= rebuilt.keys()
    assert rebuilt.items() <= tables.items()
    assert copy.calls() == calls


def test_every_named_file_is_copied_and_only_outside_paths_are_rewritten(study, tmp_path):
    for folder in ("a", "b"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "papers.xml").write_text(folder)
    (tmp_path / "b" / ".env").write_text("KEY=secret")
    study.write("saved/more.nbib", "inside")
    study.write("words.txt", "autophagy")
    papers = [str(tmp_path / "a" / "papers.xml"), "../b/papers.xml", "saved/more.nbib"]
    study.edit(
        cohorts={"autumn": {"papers": papers, "full_texts": ["../b"]}},
        originality={"keywords_file": "words.txt"},
    )
    study.write("study.yaml", "# Наш план\n" + (study.root / "study.yaml").read_text())
    copy = TrialStudy(study.root / "backups" / "first")
    succeeds(study, "backup", "--out", copy.root)
    with copy.open() as opened:
        cohort = opened.settings.cohorts["autumn"]
    assert [(copy.root / name).read_text() for name in cohort.papers] == ["a", "b", "inside"]
    assert not any(Path(name).is_absolute() or ".." in name for name in cohort.papers)
    assert [path.name for path in (copy.root / cohort.full_texts[0]).iterdir()] == ["papers.xml"]
    assert (copy.root / "words.txt").is_file()
    assert (copy.root / "study.yaml").read_text().startswith("# Наш план\n")


def test_a_backup_made_during_writing_holds_whole_transactions(study, tmp_path):
    stop, started = threading.Event(), threading.Event()

    def write_pairs():
        with study.open() as writer:
            while not stop.wait(0.001):
                writer.records.once_each("pair", str(len(writer.records.list("pair"))), pair)
                started.set()

    pair = {"first": {}, "second": {}}
    with study.open() as opened:
        thread = threading.Thread(target=write_pairs)
        thread.start()
        try:
            assert started.wait(60)
            backups = [back_up_study(opened, tmp_path / str(number)) for number in range(5)]
        finally:
            stop.set()
            thread.join()
    for number, backup in enumerate(backups):
        with TrialStudy(tmp_path / str(number)).open() as copy:
            assert len(copy.records.list("pair")) == backup.rows["records"] > 0
        assert backup.rows["records"] % 2 == 0


def test_a_missing_input_is_named_and_the_ledger_still_saved(finished, tmp_path):
    finished.edit(cohorts={"autumn": {"papers": ["gone.xml"]}})
    assert "gone.xml" in fails(finished, "backup", "--out", tmp_path / "copy")
    assert TrialStudy(tmp_path / "copy").calls() == finished.calls()


def test_a_backup_overwrites_nothing(study):
    assert "is not empty" in fails(study, "backup", "--out", study.root)
