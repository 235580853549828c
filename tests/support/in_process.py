"""Lets commands that run partitions do so in the test's own process."""

import pytest

from tests.support.studies import TrialStudy


@pytest.fixture(autouse=True)
def without_workers(monkeypatch):
    def run(study, target):
        TrialStudy(study.folder.root).run(*target.until, cohorts=target.cohorts)

    for command in ("importing", "shortlist"):
        monkeypatch.setattr(f"dagster_project.cli.{command}.run_and_report", run)


def succeeds(study, *arguments):
    result = study.cli(*arguments)
    assert result.exit_code == 0, result.output
    return result.output


def fails(study, *arguments):
    """Gives the message, after seeing that the ledger is as it was."""
    before = history(study)
    result = study.cli(*arguments)
    assert result.exit_code == 1, result.output
    assert history(study) == before
    return result.output


def history(study):
    with study.open() as opened:
        return opened.ledger.database.execute("SELECT COUNT(*) FROM records"), study.calls()
