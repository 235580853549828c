"""A study folder of any released format opens whole.

`formats/N.tar.xz` is a small simulated study as format N wrote it. Never write one again: a change
that it does not survive needs a migration, a new format and a new archive.
"""

import tarfile
from pathlib import Path

import pytest

from hypocast.study.folder import FORMAT_VERSION
from tests.support.studies import WITHOUT_REPORTS, TrialStudy

FORMATS = Path(__file__).with_name("formats")


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_an_earlier_study_opens_and_goes_on_without_a_call(tmp_path, version):
    with tarfile.open(FORMATS / f"{version}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    study = TrialStudy(tmp_path, WITHOUT_REPORTS)
    assets = ("tasks", "verdicts", "random_control", "selection_lists", "claims", "registry")
    before, calls = {asset: study.sql(f"FROM {asset}") for asset in assets}, study.calls()
    assert all(before.values())

    for path in (tmp_path / "tables").rglob("*.parquet"):
        path.unlink()
    study.run()
    assert {asset: study.sql(f"FROM {asset}") for asset in assets} == before
    assert study.calls() == calls
    assert study.cli("verify").exit_code == 0
