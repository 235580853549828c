"""Real papers and a real small model in every role. It tests the plumbing, not the science."""

import os

import pytest

from hypocast.study.creating import create_study
from tests.support.shared_data import SHARED_DATA, needs_shared_data
from tests.support.studies import TrialStudy

ADDRESS = os.environ.get("HYPOCAST_LOCAL_LLM")

pytestmark = [
    pytest.mark.local_llm,
    pytest.mark.skipif(not ADDRESS, reason="set HYPOCAST_LOCAL_LLM to a local model's address"),
    needs_shared_data,
]


def run(study, *options):
    process = study.start("run", *options)
    print(process.communicate()[0])
    assert process.returncode == 0


def test_real_tasks_reach_the_report_and_one_goes_through_omega(tmp_path):
    create_study(tmp_path, "local")
    study = TrialStudy(tmp_path)
    records = sorted(map(str, (SHARED_DATA / "pubmed-xml").rglob("*.xml")))
    preprints = [str(SHARED_DATA / "aging-preprints.csv")]
    study.edit(
        # The saved records are old and of many fields, so the model gets a cutoff it does not have.
        models={"smol": {"base_url": ADDRESS, "cutoff": "2009"}},
        literature={"field": "the life sciences", "reserve": 60},
        cohorts={
            "local": None,
            "preprints": {"papers": preprints, "boundary": "2025-06-30", "tasks": 2},
            "records": {"papers": records, "boundary": "2009", "tasks": 1},
        },
    )
    run(study)
    assert study.one("SELECT count(*) FROM tasks") == 3
    rates = "statistics WHERE analysis = 'match_rate' AND metric = 'produced'"
    assert study.one(f"SELECT sum(denominator) FROM {rates}") == 15
    assert study.one("SELECT count(score) FROM verdicts WHERE status <> 'answer'") == 0
    assert "SIMULATED" not in (tmp_path / "reports/records/report.html").read_text(encoding="utf-8")

    study.edit(methods=["omega"])
    run(study, "--cohort", "records", "--until", "generations")
    stages = study.sql("FROM generation_stages WHERE cohort = 'records' ORDER BY number")
    assert stages[0]["stage"] == "1-failure"
    assert all((stage["text"] is None) == (stage["status"] != "answer") for stage in stages)
