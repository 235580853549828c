import subprocess
import sys
from dataclasses import replace

import pytest
from click.testing import CliRunner

from dagster_project.cli import main
from hypocast.results import write_results
from tests.support.reports import page_of, small_results, words
from tests.support.shared_data import SHARED_DATA, needs_shared_data


def analyze(folder, out):
    return CliRunner().invoke(main, ["analyze", str(folder), "--out", str(out)])


def test_it_names_what_was_skipped_and_replaces_only_its_own_files(tmp_path):
    results, out = small_results(3), tmp_path / "out"
    write_results(results, tmp_path / "whole")
    write_results(replace(results, claims=(), claim_predictions=()), tmp_path / "part")
    assert analyze(tmp_path / "whole", out).exit_code == 0
    assert (out / "tables/claims.csv").exists()
    (out / "tables/mine.csv").write_text("kept")
    said = analyze(tmp_path / "part", out).output
    assert "claims: There are no rows of claims.csv." in said
    assert "Matches among all" in said
    assert not (out / "tables/claims.csv").exists()
    assert not (out / "figures/ppv-by-prevalence.svg").exists()
    assert (out / "tables/mine.csv").exists()
    assert "match_rate,alder,single" in (out / "statistics.csv").read_text()


def test_a_wrong_folder_is_one_message_and_writes_nothing(tmp_path):
    result = analyze(tmp_path / "nowhere", tmp_path / "out")
    assert result.exit_code == 1
    assert "nowhere" in result.output
    assert not (tmp_path / "out").exists()


@needs_shared_data
def test_the_printed_counts_come_out_in_the_findings(tmp_path):
    assert analyze(SHARED_DATA / "printed-counts/results", tmp_path).exit_code == 0
    findings = words(page_of({"report.html": (tmp_path / "report.html").read_bytes()}), "findings")
    for printed in ("13.2% (33/250", "18.0% (45/250", "73.7% (14/19", "88.5% (23/26"):
        assert printed in findings


@pytest.mark.slow
def test_it_loads_neither_dagster_nor_matplotlib_before_it_must():
    code = (
        "import sys, dagster_project.cli.analyze; print({'dagster', 'matplotlib'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
