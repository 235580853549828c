"""Fixtures that tests of every subject use."""

import shutil

import pytest

from assets.catalogue import PIPELINE
from hypocast.simulator.server import running
from tests.support.studies import WITHOUT_REPORTS, TrialStudy


@pytest.fixture
def pipeline(request):
    return WITHOUT_REPORTS if request.node.get_closest_marker("without_reports") else PIPELINE


@pytest.fixture
def study(tmp_path, pipeline):
    """A small simulated study that has not run."""
    return TrialStudy(TrialStudy.create(tmp_path / "study").root, pipeline)


@pytest.fixture(scope="session")
def finished_original(tmp_path_factory):
    original = TrialStudy.create(tmp_path_factory.mktemp("finished"))
    original.run()
    return original


@pytest.fixture
def finished(finished_original, tmp_path, pipeline):
    """A copy of the small study after a whole run."""
    return TrialStudy(shutil.copytree(finished_original.root, tmp_path / "study"), pipeline)


@pytest.fixture
def server():
    """The simulator on loopback. A study reaches it through `simulator: {url: ...}`."""
    with running() as started:
        yield started
