"""Fixtures that tests of every subject use."""

import shutil

import pytest

from hypocast.simulator.server import running
from tests.support.studies import TrialStudy


@pytest.fixture
def study(tmp_path):
    """A small simulated study that has not run."""
    return TrialStudy.create(tmp_path / "study")


@pytest.fixture(scope="session")
def finished_original(tmp_path_factory):
    original = TrialStudy.create(tmp_path_factory.mktemp("finished"))
    original.run()
    return original


@pytest.fixture
def finished(finished_original, tmp_path):
    """A copy of the small study after a whole run."""
    return TrialStudy(shutil.copytree(finished_original.root, tmp_path / "study"))


@pytest.fixture
def server():
    """The simulator on loopback. A study reaches it through `simulator: {url: ...}`."""
    with running() as started:
        yield started
