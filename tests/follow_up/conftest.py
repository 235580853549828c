import shutil

import pytest

from hypocast.simulator.minds import follow_up as minds
from tests.support.follow_up import following, register
from tests.support.studies import TrialStudy


@pytest.fixture(scope="session")
def listed_original(tmp_path_factory):
    study = TrialStudy.create(
        tmp_path_factory.mktemp("listed"),
        cohorts={"autumn": {"tasks": 6}},
        methods=["single", "omega"],
    )
    study.run("selection_lists", "outcomes")
    return study


@pytest.fixture(scope="session")
def registered_original(listed_original, tmp_path_factory):
    root = tmp_path_factory.mktemp("registered") / "study"
    study = TrialStudy(shutil.copytree(listed_original.root, root))
    register(study, methods=["single"])
    return study


@pytest.fixture
def listed(listed_original, tmp_path):
    return TrialStudy(shutil.copytree(listed_original.root, tmp_path / "study"))


@pytest.fixture
def registered(registered_original, tmp_path):
    return TrialStudy(shutil.copytree(registered_original.root, tmp_path / "study"))


@pytest.fixture
def followed(registered_original, tmp_path, monkeypatch):
    monkeypatch.setattr(minds, "JUDGE_SLIP_RATE", 0)
    with following(registered_original, tmp_path / "study") as study:
        yield study


@pytest.fixture
def apart(followed):
    """Entries of which no two have the same query, so that a paper concerns one of them."""
    queries = [each.query for each in followed.entries]
    return [each for each in followed.entries if queries.count(each.query) == 1]


@pytest.fixture
def without_workers(monkeypatch):
    def run(study, target):
        TrialStudy(study.folder.root).run(*target.until, cohorts=target.cohorts)

    for command in ("register", "follow", "record", "importing", "shortlist"):
        monkeypatch.setattr(f"dagster_project.cli.{command}.run_and_report", run)
