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


def local_study(root, **cohort):
    create_study(root, "local")
    study = TrialStudy(root)
    study.edit(models={"smol": {"base_url": ADDRESS}}, cohorts={"local": cohort})
    return study


@pytest.mark.parametrize("source", ["aging-preprints.csv", "pubmed-xml"])
def test_three_real_tasks_reach_the_report(tmp_path, source):
    files = [SHARED_DATA / source] if "." in source else (SHARED_DATA / source).rglob("*.xml")
    # The saved PubMed records are old, so the model is given a cutoff that it does not have.
    boundary = "2025-06-30" if "." in source else "2015-12-31"
    study = local_study(tmp_path, papers=sorted(map(str, files)), boundary=boundary)
    study.edit(models={"smol": {"cutoff": boundary}}, literature={"reserve": 20})
    process = study.start("run")
    print(process.communicate()[0])
    assert process.returncode == 0
    assert study.one("SELECT count(*) FROM tasks") == 3
    rates = "SELECT denominator FROM statistics WHERE analysis = 'match_rate' AND metric = 'rate'"
    assert study.column(rates) == [15, 15]
    assert (
        study.one("SELECT count(*) FROM verdicts WHERE status <> 'answer' AND score IS NOT NULL")
        == 0
    )
    assert "SIMULATED" not in (tmp_path / "reports/local/report.html").read_text(encoding="utf-8")


def test_one_real_task_goes_through_omega(tmp_path):
    study = local_study(tmp_path, papers=[str(SHARED_DATA / "aging-preprints.csv")], tasks=1)
    study.edit(methods=["omega"], literature={"reserve": 60})
    study.run("generations")
    stages = study.sql(
        "SELECT stage, status, attempts, text FROM generation_stages ORDER BY number"
    )
    print(*stages, sep="\n")
    assert stages
    assert all((stage["text"] is None) == (stage["status"] != "answer") for stage in stages)
    assert study.one("SELECT count(*) FROM generations") == study.one(
        "SELECT size FROM generation_sets"
    )
