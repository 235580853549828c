import json

import pytest

from hypocast.errors import InputError
from hypocast.exchange.checksums import verify_export
from hypocast.exchange.withholding import strike_secrets
from hypocast.results import read_results
from hypocast.statistics.analyses import compute_statistics
from hypocast.statistics.writing import write_statistics
from tests.support.in_process import fails, succeeds
from tests.support.studies import csv_rows, model


def all_text(folder):
    return "\n".join(p.read_text(errors="replace") for p in folder.rglob("*") if p.is_file())


def test_analyzing_an_export_gives_its_statistics_to_the_byte(export, tmp_path):
    write_statistics(compute_statistics(read_results(export)), tmp_path / "again.csv")
    assert (tmp_path / "again.csv").read_bytes() == (export / "statistics.csv").read_bytes()


def test_an_export_has_texts_times_the_report_and_a_description_of_each_column(export):
    results, dictionary = read_results(export), (export / "DICTIONARY.md").read_text()
    assert all(each.text for each in results.hypotheses)
    assert all(
        each.answered_at > results.design.selection.frozen_at for each in results.predictions
    )
    assert list((export / "report").glob("*.html"))
    assert (export / "prompts" / "judge.md").is_file()
    assert "SIMULATED" in (export / "README.md").read_text()
    for table in set(export.glob("*.csv")) - {export / "checks.csv"}:
        section = dictionary.split(f"## `{table.name}`")[1].split("## ")[0]
        assert all(f"| `{column}` |" in section for column in csv_rows(table.read_text())[0])


def test_one_changed_byte_in_any_file_fails_verification(export):
    files = [path for path in export.rglob("*") if path.is_file()]
    assert verify_export(export) == len(files) - 1
    for path in files:
        intact = path.read_bytes()
        path.write_bytes(intact[:-1] + bytes([intact[-1] ^ 1]))
        with pytest.raises(InputError, match="Missing" if path.name == "SHA256SUMS" else path.name):
            verify_export(export)
        path.write_bytes(intact)


def test_verification_names_missing_and_added_files(export):
    (export / "verdicts.csv").rename(export / "scores.csv")
    (export / ".DS_Store").write_text("left by a file manager")
    with pytest.raises(InputError, match=r"Missing: verdicts.csv\nAdded: scores.csv$"):
        verify_export(export)


def test_abstracts_stay_out_unless_asked_for(finished_original, export, tmp_path):
    abstracts = finished_original.column(
        "SELECT abstract FROM pubmed_candidates JOIN answer_keys USING (paper_id)"
    )
    passages = [abstract[-70:] for abstract in abstracts]
    calls = [json.loads(line) for line in (export / "calls.jsonl").read_text().splitlines()]
    assert len(calls) == finished_original.calls()
    assert {call["role"] for call in calls if call["request"] == "(withheld)"} >= {"task_writer"}
    assert all("<question>" in call["request"] for call in calls if call["role"] == "predictor")
    assert not any(passage in all_text(export) for passage in passages)

    succeeds(finished_original, "export", "--out", tmp_path / "all", "--calls", "--abstracts")
    for name in ("calls.jsonl", "pubmed_candidates.csv"):
        assert all(passage in (tmp_path / "all" / name).read_text() for passage in passages)


def test_no_key_webhook_or_password_is_exported(finished, tmp_path):
    secrets = ["sk-live-7f3a9c1d2e", "hunter2-pass-91", "T0/B1/c9x7hook"]
    finished.write(".env", f"LAB_GATEWAY={secrets[0]}\n")
    address = f"https://ada:{secrets[1]}@127.0.0.1/v1"
    finished.edit(
        models=model("spare", "up", base_url=address, api_key_env="LAB_GATEWAY"),
        follow_up={"webhook": f"https://127.0.0.1/{secrets[2]}"},
    )
    finished.run()
    out = tmp_path / "out"
    succeeds(finished, "export", "--out", out, "--calls", "--abstracts")
    assert "spare" in json.loads((out / "settings.json").read_text())["models"]
    assert not any(secret in all_text(out) for secret in secrets)

    (out / "log.txt").write_text(f"401 for {secrets[0]} at {address}/chat\n")
    with finished.open() as study:
        strike_secrets(study, out)
    assert (out / "log.txt").read_text() == "401 for (key) at (key)/chat\n"


def test_a_stale_or_unfinished_cohort_is_refused(finished, tmp_path):
    finished.edit(judging={"thresholds": {"main": 2}})
    message = fails(finished, "export", "--out", tmp_path / "out")
    assert "outcomes [autumn] is stale" in message
    assert "hypocast run --cohort autumn" in message
    finished.edit(judging=None)
    (finished.root / "tables" / "statistics" / "autumn.parquet").unlink()
    assert "statistics [autumn] is missing" in fails(finished, "export", "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_other_files_are_never_overwritten(finished_original, tmp_path):
    (tmp_path / "tasks.csv").write_text("mine")
    assert "is not empty" in fails(finished_original, "export", "--out", tmp_path)
    assert "is a file" in fails(finished_original, "export", "--out", tmp_path / "tasks.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("out", [".", "new"])
def test_a_failed_export_leaves_nothing(finished_original, tmp_path, monkeypatch, out):
    def full_disk(folder):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("hypocast.exchange.exporting.write_checksums", full_disk)
    assert "No space left" in fails(finished_original, "export", "--out", tmp_path / out)
    assert not list(tmp_path.iterdir())
