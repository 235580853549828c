"""Real articles, saved as JATS, through the claims set."""

import os
import shutil

import pytest

from hypocast.claims.quotations import is_quoted
from hypocast.literature.jats import read_full_text
from tests.claims.examples import ready_made_study
from tests.support.shared_data import SHARED_DATA, needs_shared_data

pytestmark = needs_shared_data

JATS = SHARED_DATA / "jats"
LOCAL_LLM = os.environ.get("HYPOCAST_LOCAL_LLM")


def test_every_saved_article_is_accounted_for_and_every_quotation_is_at_its_place(tmp_path):
    study = ready_made_study(tmp_path, boundary="2005-01-01", claims={"papers": 50})
    shutil.copytree(JATS, tmp_path / "texts")
    study.run("claims")
    log = study.sql("select * from claim_log")
    assert len(log) >= len(list(JATS.iterdir()))
    assert "no_results" in {entry["reason"] for entry in log}
    claims = study.sql("select * from claims where doi like '10.7554/%'")
    assert len(claims) >= 16
    for claim in claims:
        name = claim["doi"].removeprefix("10.7554/").replace(".", "") + ".xml"
        passages = read_full_text((JATS / name).read_bytes(), name).passages
        (passage,) = (each for each in passages if each.place == claim["place"])
        assert claim["quotation"] in passage.text


@pytest.mark.local_llm
@pytest.mark.skipif(not LOCAL_LLM, reason="HYPOCAST_LOCAL_LLM does not hold a model's address")
def test_what_a_small_model_gets_wrong_is_refused_and_not_stored(tmp_path):
    smol = {
        "vendor": "local",
        "api": "openai-chat",
        "id": "smollm2-360m",
        "base_url": LOCAL_LLM,
        "effort": "omit",
        "max_tokens": 600,
        "concurrency": 1,
    }
    study = ready_made_study(
        tmp_path,
        boundary="2005-01-01",
        models={"smol": smol},
        roles={"claim_writer": "smol", "claim_reviewer": "smol"},
        claims={"papers": 1, "max_chars": 4000},
    )
    article = JATS / "elife00065.xml"
    (tmp_path / "texts").mkdir()
    shutil.copy(article, tmp_path / "texts")
    study.run("claims")
    (entry,) = study.sql("select * from claim_log")
    calls = study.sql("select role, status, detail, response from calls where model = 'smol'")
    print(entry, *calls, sep="\n")
    assert calls
    assert entry["cut"]
    quotations = study.column("select quotation from claims")
    assert len(quotations) == (2 if entry["status"] == "admitted" else 0)
    text = read_full_text(article.read_bytes(), article.name).text
    assert all(is_quoted(quotation, text) for quotation in quotations)
