import shutil

import pytest

from tests.support.in_process import succeeds, without_workers  # noqa: F401
from tests.support.studies import TrialStudy


@pytest.fixture(scope="session")
def original_export(finished_original, tmp_path_factory):
    out = tmp_path_factory.mktemp("export") / "results"
    succeeds(finished_original, "export", "--out", out, "--calls")
    return out


@pytest.fixture
def export(original_export, tmp_path):
    return shutil.copytree(original_export, tmp_path / "results")


@pytest.fixture
def bare(tmp_path):
    """A study with no cohort and no model."""
    study = TrialStudy(tmp_path / "bare")
    study.write("study.yaml", "attempts: 3\n")
    return study
