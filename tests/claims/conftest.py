"""A small study with a claims set."""

import shutil

import pytest

from tests.support.studies import TrialStudy


@pytest.fixture(scope="session")
def claims_original(tmp_path_factory):
    original = TrialStudy.create(tmp_path_factory.mktemp("claims"), claims={"papers": 3})
    original.run("claim_predictions")
    return original


@pytest.fixture
def with_claims(claims_original, tmp_path):
    """A copy of it, with its claims written and forecast."""
    return TrialStudy(shutil.copytree(claims_original.root, tmp_path / "study"))
