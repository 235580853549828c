"""Claims from saved articles, and from writers and reviewers that get things wrong."""

import gzip
import json

import pytest

from hypocast.errors import InputError
from hypocast.simulator import minds
from tests.claims.examples import RESULTS, article, ready_made_study
from tests.support.planting import finding_of


@pytest.fixture
def own(tmp_path):
    study = ready_made_study(tmp_path)
    study.write("texts/a.xml", article("a"))
    return study


@pytest.fixture(autouse=True)
def no_mishaps(monkeypatch):
    monkeypatch.setattr(minds, "MISHAP_RATE", 0)
    monkeypatch.setattr(minds.claims, "MISLABEL_RATE", 0)


def reasons(study):
    rows = study.sql("select paper_id, reason from claim_log")
    return {row["paper_id"].removeprefix("10.5555/"): row["reason"] for row in rows}


def test_each_saved_article_gets_its_fate_with_no_service_asked(own):
    own.edit(claims={"papers": 9, "exclude": {"https://doi.org/10.5555/BAD": "Mislabelled."}})
    own.write("texts/copy-of-a.xml", article("a"))
    own.write("texts/old.nxml", article("old", day=(2026, 6, 30)))
    own.write("texts/essay.xml", article("essay", heading="Musings"))
    own.write("texts/atlas.xml", article("atlas", "We counted many cells of several kinds."))
    own.write("texts/deep/task.XML", article("task"))
    own.write("texts/bad.xml", article("bad"))
    own.write("texts/notes.txt", "Not an article.")
    (own.root / "texts/b.xml.gz").write_bytes(gzip.compress(article("b").encode()))
    planned = {str(each.node): each.new_calls for each in own.plan("claims").partitions}
    attempt = own.run("claim_predictions")["claims [own]"]
    assert reasons(own) == {
        "a": "passed",
        "b": "passed",
        "old": "before_boundary",
        "essay": "no_results",
        "atlas": "unsuitable",
        "task": "is_a_task",
        "bad": "excluded_by_person",
    }
    assert planned["claims [own]"] > 0
    assert own.one("select count(*) from claim_predictions where answer is not null") == 8
    assert finding_of(attempt, "set_is_full").status == "warned"
    assert "Only 4 model-labelled claims from 2 papers; 9 papers are wanted" in attempt.message
    with own.open() as study:
        assert study.ledger.fetches.count() == 0


def test_a_long_text_is_cut_by_section_and_the_cut_is_logged(own):
    long = f"<sec><title>More</title><p>{'The mice were weighed daily. ' * 40}</p></sec>"
    own.write("texts/a.xml", article("a", more=long))
    own.edit(claims={"max_chars": 500})
    own.run("claims")
    assert own.one("select cut from claim_log") == ["Results > More"]
    assert "weighed" not in own.one("select request from calls where role = 'claim_writer'")


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [("texts/b.xml", "<article><front>", "b.xml"), ("texts/b.xml", "<html/>", "no JATS article")],
)
def test_a_broken_file_is_named_before_anything_is_paid_for(own, name, content, complaint):
    own.write(name, content)
    attempt = own.attempt("claims")["claims [own]"]
    assert attempt.ended == "failed"
    assert complaint in attempt.message
    assert not own.sql("select 1 from calls where role = 'claim_writer'")


def test_a_missing_or_empty_folder_is_an_error_and_no_texts_a_warning(tmp_path):
    study = ready_made_study(tmp_path)
    assert "does not exist" in study.attempt("claims")["claims [own]"].message
    (tmp_path / "texts").mkdir()
    assert "holds no file ending in .xml" in study.attempt("claims")["claims [own]"].message
    study.edit(cohorts={"own": {"full_texts": None}})
    assert "List saved articles in `full_texts`" in study.run("claims")["claims [own]"].message


def test_claims_need_a_writer(own):
    own.edit(roles={"task_writer": None})
    with pytest.raises(InputError, match="claim_writer"):
        own.states()


@pytest.mark.parametrize(
    ("field", "value", "complaint"),
    [
        ("quotation", "Deletion of VORL1 doubled grip strength.", "quotation is not in the text"),
        ("quotation", "old mice", "not a sentence"),
        ("result", "", "not a sentence"),
        ("claim", "Deletion of VORL1 helps old mice, as Figure 2 shows.", "points to its paper"),
        ("claim", "A study of old mice called a finds that VORL1 helps.", "the paper's title"),
        ("claim", None, "The two claims are the same"),
    ],
)
def test_a_meaningless_reply_is_asked_again_and_never_stored(
    own, monkeypatch, field, value, complaint
):
    def spoilt(asked):
        pair = minds.claims.MINDS["claims"](asked)
        pair["refuted"][field] = pair["confirmed"][field] if value is None else value
        return pair

    monkeypatch.setitem(minds._MINDS, "claims", spoilt)
    own.run("claims")
    assert reasons(own) == {"a": "no_claims_written"}
    assert complaint in own.one("select detail from claim_log")
    assert not own.sql("select * from claims")
    requests = own.column("select request from calls where role = 'claim_writer'")
    assert (len(requests), len(set(requests))) == (3, 1)


def test_the_reviewer_is_not_told_the_label_and_catches_a_wrong_one(own, monkeypatch):
    monkeypatch.setattr(minds.claims, "MISLABEL_RATE", 1)
    own.run("claims")
    assert reasons(own) == {"a": "label_disputed"}
    assert not own.sql("select * from claims")
    requests = own.column("select request from calls where role = 'claim_reviewer'")
    prompts = [json.loads(each)["messages"][-1]["content"] for each in requests]
    assert len(prompts) == 2
    assert all(RESULTS in each for each in prompts)
    assert len({(p.split("<quotation>")[0], p.split("</claim>")[1]) for p in prompts}) == 1


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"stands_alone": False}, "needs_context"), ({"verdict": "maybe"}, "not_reviewed")],
)
def test_a_claim_without_a_clean_review_is_left_out(own, monkeypatch, change, reason):
    review = minds.claims.MINDS["claim_review"]
    monkeypatch.setitem(minds._MINDS, "claim_review", lambda asked: review(asked) | change)
    own.run("claims")
    assert reasons(own) == {"a": reason}


def test_a_predictor_that_gives_no_answer_leaves_a_gap(own, monkeypatch):
    monkeypatch.setitem(minds._MINDS, "claim_forecast", lambda asked: {"answer": "perhaps"})
    own.run("claim_predictions")
    rows = own.sql("select distinct answer, status from claim_predictions")
    assert rows == [{"answer": None, "status": "gap"}]
