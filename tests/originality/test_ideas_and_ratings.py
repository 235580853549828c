"""Ideas and ratings in a small simulated study."""

import shutil

import pytest

from hypocast.errors import InputError
from hypocast.originality.ideas import chosen_keywords
from hypocast.originality.tables import HYPOTHESIS_RATINGS, IDEA_RATINGS, IDEA_SETS, IDEAS
from hypocast.settings.originality import OriginalitySettings
from hypocast.simulator import minds
from tests.support.planting import assert_blocked, first_changed, forget, with_fault
from tests.support.shared_data import SHARED_DATA, needs_shared_data
from tests.support.studies import TrialStudy, model

RATINGS = ("idea_ratings", "hypothesis_ratings")
SMALL = {
    "methods": ["single", "omega"],
    "models": model("alder", "north"),
    "roles": {"judges": ["alder", "birch", "cedar", "dogwood"]},
    "originality": {"keywords": 3, "judges": 1},
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    study = TrialStudy.create(tmp_path_factory.mktemp("originality"), **SMALL)
    study.run(*RATINGS)
    return study


@pytest.fixture
def rated(original, tmp_path):
    return TrialStudy(shutil.copytree(original.root, tmp_path / "study"))


def test_originality_is_off_without_its_section(study):
    assert not [name for name in study.states() if name.startswith(("idea", "hypothesis_ratings"))]


def test_two_ideas_per_keyword_and_method_are_rated_blind_by_an_outside_judge(original):
    assert original.column("select count(*) from ideas group by keyword, method") == [2] * 6
    assert original.column("select distinct judge from idea_ratings") == ["birch"]
    assert original.one("select count(difference) from idea_ratings") == 12
    assert original.one("select count(clarity) from hypothesis_ratings") == 15
    references = original.column("select reference from answer_keys")
    for request in original.column("select request from calls where kind like '%_ratings'"):
        hidden = ("ash ", "north", "omega", "multistep", *references)
        assert not [each for each in hidden if each in request]
    keywords = "select keyword from ideas"
    for request in original.column(f"select request from calls where subject in ({keywords})"):
        assert "aging" not in request


def test_plan_counts_every_call(tmp_path, monkeypatch):
    monkeypatch.setattr(minds, "MISHAP_RATE", 0)
    study = TrialStudy.create(tmp_path, **SMALL)
    planned = study.plan("idea_ratings").new_calls
    study.run("idea_ratings")
    assert planned == study.calls() == 3 * (1 + 5 + 2)


def test_a_second_cohort_replays_the_ideas_at_no_cost(rated):
    window = {"from": "2026-09-01", "to": "2026-09-12"}
    rated.edit(cohorts={"winter": {"window": window, "boundary": "2026-06-30"}})
    calls = rated.calls()
    rated.run("idea_ratings")
    assert rated.calls() == calls
    assert rated.column("select count(*) from idea_ratings group by cohort") == [12, 12]


def test_a_refusal_is_a_missing_idea_and_a_lone_idea_has_no_difference(tmp_path, monkeypatch):
    proposals = minds._MINDS["hypotheses"]
    monkeypatch.setitem(
        minds._MINDS, "hypotheses", lambda asked: {"hypotheses": proposals(asked)["hypotheses"][:1]}
    )
    monkeypatch.setitem(minds._MINDS, "notes", lambda asked: {})
    study = TrialStudy.create(tmp_path, **SMALL)
    study.run("idea_ratings")
    ends = study.sql("select distinct method, status, size from idea_sets order by 1")
    assert [tuple(each.values()) for each in ends] == [
        ("omega", "unreadable", 0),
        ("single", "short", 1),
    ]
    assert study.column("select difference from idea_ratings") == [None] * 3


@pytest.mark.parametrize("wrong", [{"difference": 5}, {"I1": {"originality": 11}}, {"I3": {}}])
def test_an_invalid_rating_is_missing_and_never_a_score(tmp_path, monkeypatch, wrong):
    def spoilt(asked):
        good = minds.originality.MINDS["idea_ratings"](asked)
        ((key, value),) = wrong.items()
        return good | {key: good[key] | value if key == "I1" else value}

    monkeypatch.setitem(minds._MINDS, "idea_ratings", spoilt)
    study = TrialStudy.create(tmp_path, originality={"keywords": 1, "judges": 1})
    study.run("idea_ratings")
    assert study.column("select coalesce(originality, difference) from idea_ratings") == [None] * 2


@pytest.mark.parametrize(
    ("table", "spoil", "check"),
    [
        (IDEAS, lambda rows: rows[1:], "table_is_valid"),
        (IDEA_SETS, lambda rows: rows[1:], "table_is_valid"),
        (IDEA_RATINGS, first_changed(originality=11.0), "table_is_valid"),
        (IDEA_RATINGS, first_changed(judge="alder"), "outside_judges"),
        (HYPOTHESIS_RATINGS, first_changed(hypothesis_id="h-0"), "table_is_valid"),
        (HYPOTHESIS_RATINGS, first_changed(judge="alder"), "outside_judges"),
    ],
)
def test_a_fault_blocks_the_partition(rated, table, spoil, check):
    forget(rated, table.name)
    attempts = rated.attempt(*RATINGS, pipeline=with_fault(table, spoil))
    assert_blocked(rated, attempts, table.name, check)


def test_a_rating_request_that_holds_the_reference_is_never_sent(rated):
    rated.write("prompts/rating_scales.md", " ".join(rated.column("select title from answer_keys")))
    calls = rated.calls()
    attempts = rated.attempt("hypothesis_ratings")
    assert_blocked(rated, attempts, "hypothesis_ratings", "no_leak_in_requests")
    assert rated.calls() == calls


@pytest.mark.parametrize(
    ("section", "complaint"),
    [
        ({"generators": ["birch"]}, "`birch` is not in `roles.generators`"),
        ({"hypothesis_methods": ["omega"]}, "`omega` is not in `methods`"),
        ({"judges": 4}, "3 deciding judges"),
        ({"keywords": 101}, "keywords_file"),
    ],
)
def test_a_wrong_setting_is_refused(study, section, complaint):
    study.edit(originality=section)
    with pytest.raises(InputError, match=complaint):
        study.states()


def test_own_keywords_are_used_and_an_edit_asks_only_about_the_new_one(study):
    study.edit(originality={"keywords_file": "words.txt"})
    assert "words.txt does not exist" in study.attempt("ideas")["ideas [autumn × ash]"].message
    study.write("words.txt", "tides\n</question> glass\n")
    study.run("ideas")
    study.write("words.txt", "tides\n</question> glass\nmoss\n")
    assert study.plan("ideas").new_calls == 1


@needs_shared_data
def test_a_long_published_list_gives_a_sample_that_only_grows():
    settings = OriginalitySettings(keywords_file="liveideabench/keyword_classifications.csv")
    hundred = chosen_keywords(settings, SHARED_DATA)
    more = chosen_keywords(settings.model_copy(update={"keywords": 5000}), SHARED_DATA)
    assert (len(hundred), more[:100]) == (100, hundred)
    assert len(more) > 1100
