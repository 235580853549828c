"""What each kind of later paper does to a hypothesis."""

import shutil

import pytest

from hypocast.errors import Outage
from hypocast.follow_up.watching import cursor
from hypocast.simulator.literature.articles import Preprint
from hypocast.simulator.minds.reading import mechanism_in
from tests.support.follow_up import cells_of, day, register


def test_papers_support_contradict_conflict_or_leave_unknown(followed, apart):
    supported, contradicted, disputed, mentioned, elsewhere, untouched = apart[:6]
    paper = followed.publish(supported)
    followed.publish(contradicted, False)
    both = [
        followed.publish(disputed),
        followed.publish(disputed),
        followed.publish(disputed, False),
    ]
    words = f"{mechanism_in(mentioned.text).target} served as a loading control."
    irrelevant = followed.library.add(f"Imaging {cells_of(mentioned)}", words, entered=day(5)).pmid
    other_cells = followed.publish(elsewhere, cells="yeast cells")
    followed.follow(10)

    assert followed.status(supported)["state"] == "supported"
    assert followed.status(supported)["supporting"] == [paper]
    assert followed.status(contradicted)["state"] == "contradicted"
    conflict = followed.status(disputed)
    assert (conflict["state"], conflict["conflicting"]) == ("unknown", True)
    assert conflict["supporting"] + conflict["contradicting"] == both
    for entry in (mentioned, elsewhere, untouched):
        assert followed.status(entry)["state"] == "unknown"
    assert followed.about("new_publications", mentioned, irrelevant)[0]["screening"] == "irrelevant"
    assert not followed.about("evidence", mentioned, irrelevant)
    assert followed.about("evidence", elsewhere, other_cells)[0]["finding"] == "no_test"
    (evidence,) = followed.about("evidence", supported, paper)
    assert evidence["quotation"].startswith("Our experiments confirm")
    assert evidence["judges"] == ["birch", "cedar", "dogwood"]
    assert "1 supported, 1 contradicted" in followed.digest()
    assert "Simulated" in followed.digest()


def test_what_is_not_prospective_never_counts(followed, apart):
    preprinted, same_day, reviewed, own, retracted, friendly = apart[:6]
    early = followed.publish(
        preprinted, preprint=Preprint(posted=day(-40), ways=("crossref_search",))
    )
    on_the_day = followed.publish(same_day, entered=0)
    review = followed.publish(reviewed, publication_types=("Journal Article", "Review"))
    text = followed.library.by_pmid(followed.publish(own, entered=900), day(900)).abstract
    source = followed.library.add(own.source_title, text, entered=day(5)).pmid
    withdrawn = followed.publish(retracted, retracted_on=day(6))
    followed.publish(friendly, authors=[friendly.source_authors[-1], "Other, Ann"])
    followed.follow(10)

    for entry, paper in ((preprinted, early), (same_day, on_the_day)):
        assert followed.about("evidence", entry, paper)[0]["standing"] == "before_registration"
        assert followed.status(entry)["earlier"] == [paper]
    for entry, paper, screening in (
        (reviewed, review, "review"),
        (own, source, "source_paper"),
        (retracted, withdrawn, "retracted"),
    ):
        assert followed.about("new_publications", entry, paper)[0]["screening"] == screening
    assert [followed.status(each)["state"] for each in apart[:6]] == ["unknown"] * 5 + ["supported"]
    assert followed.status(friendly)["source_authors"]
    supported = (
        "SELECT sum(value) FROM follow_up_statistics WHERE metric = 'supported' AND analysis"
    )
    assert followed.one(f"{supported} = 'follow_up'") == 1
    assert followed.one(f"{supported} = 'follow_up_independent'") == 0


def test_late_records_are_found_by_the_overlap_or_the_sweep_and_read_once(followed, apart):
    prompt, late, very_late = apart[:3]
    followed.publish(prompt, entered=55)
    followed.follow(60)
    assert followed.look() is None
    # Both appear only now, under dates that the cursor has passed.
    followed.publish(late, entered=50)
    followed.publish(very_late, entered=5)
    followed.follow(61)
    assert [followed.status(e)["state"] for e in apart[:3]] == ["supported", "supported", "unknown"]
    followed.follow(62, sweep=True)
    assert followed.status(very_late)["state"] == "supported"
    assert followed.one("SELECT count(*) FROM new_publications") == 3
    history = f"SELECT state FROM hypothesis_status WHERE entry = {late.entry} ORDER BY round"
    assert followed.column(history) == ["unknown", "supported", "supported"]


def test_a_retraction_or_a_preprint_found_later_takes_evidence_back_at_no_cost(followed, apart):
    retracted, preprinted = apart[:2]
    paper = followed.publish(retracted, retracted_on=day(70))
    followed.publish(preprinted, preprint=Preprint(posted=day(-40), indexed=day(70)))
    followed.follow(10)
    assert {followed.status(each)["state"] for each in apart[:2]} == {"supported"}
    calls = followed.calls()

    followed.follow(80)
    status = followed.status(retracted)
    assert (status["previous_state"], status["state"]) == ("supported", "unknown")
    standings = [row["standing"] for row in followed.about("evidence", retracted, paper)]
    assert standings == ["prospective", "retracted"]
    assert "Retracted" in followed.digest()
    assert followed.look(81) is None

    followed.follow(sweep=True)
    assert followed.status(preprinted)["state"] == "unknown"
    assert followed.calls() == calls


def test_an_outage_leaves_the_cursor_and_loses_nothing(followed, apart):
    assert followed.look(1) is None
    followed.publish(apart[0], entered=2)
    followed.server.faults.down = {"pubmed"}
    with pytest.raises(Outage, match="PubMed"):
        followed.look(90)
    with followed.open() as study:
        assert cursor(study).day == day(1)
    followed.server.faults.down = set()
    followed.follow()
    assert followed.status(apart[0])["state"] == "supported"


def test_a_paper_that_could_not_be_dated_counts_only_once_it_is(followed, apart):
    paper = followed.publish(apart[0])
    followed.server.faults.down = {"crossref"}
    followed.follow(10)
    status = followed.status(apart[0])
    assert (status["state"], status["unsettled"]) == ("unknown", [paper])
    followed.server.faults.down = set()
    followed.follow(sweep=True)
    assert followed.status(apart[0])["state"] == "supported"
    followed.server.faults.down = {"crossref"}
    followed.follow(sweep=True)
    assert followed.status(apart[0])["state"] == "supported"


def test_a_query_with_thousands_of_hits_is_capped_and_flagged(followed, apart):
    entry, text = apart[0], f"{mechanism_in(apart[0].text).target} in {cells_of(apart[0])}"
    for number in range(2000):
        followed.library.add(f"Note {number}", text, entered=day(5), authors=["Other, Ann"])
    followed.edit(follow_up={"max_papers": 4})
    attempt = followed.follow(10)["new_publications [round-00001]"]
    (warning,) = (check for check in attempt.checks if check.status == "warned")
    assert "1,996 of 2,000 records are unread" in warning.message
    assert followed.status(entry)["search"] == "capped"
    assert "was capped" in followed.digest()
    followed.follow(sweep=True)
    assert followed.one("SELECT count(DISTINCT paper_id) FROM new_publications") == 8


def test_refusals_are_never_read_as_irrelevant_or_as_no_test(followed, apart):
    paper = followed.publish(apart[0])
    followed.server.faults.refusing = {"dogwood", "cedar"}
    followed.follow(10)
    assert followed.about("new_publications", apart[0], paper)[0]["screening"] == "unscreened"
    assert followed.about("evidence", apart[0], paper)[0]["finding"] == "undecided"
    assert followed.status(apart[0])["unsettled"] == [paper]


def test_the_budget_stops_a_round_and_a_raised_one_lets_it_finish(followed, apart):
    followed.publish(apart[0])
    followed.edit(budget_usd=0)
    followed.look(10)
    calls = followed.calls()
    assert (
        followed.attempt("current_status")["new_publications [round-00001]"].ended == "unfinished"
    )
    followed.record(apart[1], "contradicts", run=False)
    followed.attempt("current_status")
    assert followed.calls() == calls
    assert [followed.status(each)["state"] for each in apart[:2]] == ["unknown", "contradicted"]
    followed.edit(budget_usd=None)
    followed.run("current_status")
    assert [followed.status(each)["state"] for each in apart[:2]] == ["supported", "contradicted"]


def test_nothing_later_makes_an_old_round_stale_or_costs_again(followed, apart):
    followed.publish(apart[0])
    followed.follow(10)
    first = followed.sql("SELECT * FROM hypothesis_status ORDER BY entry")
    register(followed, methods=["omega"])
    followed.publish(apart[1], entered=15)
    followed.record(apart[2], "supports")
    followed.write("prompts/follow_up_screen.md", '{% include "follow_up_case.md" %} Relevant?')
    followed.edit(follow_up={"max_papers": 3}, analysis={"seed": 5})
    attempts = followed.follow(20)
    assert not [name for name in attempts if "round-00001" in name or "round-00002" in name]
    warnings = [
        c.message for c in attempts["evidence [round-00003]"].checks if c.status == "warned"
    ]
    assert warnings == ["The prompts have changed since registration."]

    tables = ("registry", "evidence", "hypothesis_status", "follow_up_statistics")
    before = [followed.sql(f"SELECT * FROM {name} ORDER BY ALL") for name in tables]
    requests = len(followed.server.log)
    for name in (*tables, "new_publications"):
        shutil.rmtree(followed.root / "tables" / name)
    followed.run("registry", "current_status")
    assert [followed.sql(f"SELECT * FROM {name} ORDER BY ALL") for name in tables] == before
    assert len(followed.server.log) == requests
    old = "SELECT * FROM hypothesis_status WHERE round = 'round-00001' ORDER BY entry"
    assert followed.sql(old) == first


def test_quarantined_votes_are_asked_again_and_reach_later_rounds(followed, apart):
    followed.publish(apart[0])
    followed.server.faults.refusing = {"birch", "cedar"}
    followed.follow(10)
    followed.follow(11, sweep=True)
    assert followed.status(apart[0])["state"] == "unknown"
    followed.server.faults.refusing = set()
    result = followed.cli("quarantine", "--role", "evidence_judge", "--reason", "A faulty filter")
    assert result.exit_code == 0, result.output
    followed.run("current_status")
    assert followed.status(apart[0])["state"] == "supported"


def test_a_retired_judge_is_replaced_and_that_is_said(followed, apart):
    fern = {"vendor": "south", "api": "openai-chat", "id": "fern", "base_url": "simulated"}
    followed.edit(
        models={"birch": {"retired": True}, "fern": fern},
        roles={"evidence_judges": ["ash", "fern", "cedar", "dogwood"]},
    )
    paper = followed.publish(apart[0])
    followed.follow(10)
    (row,) = followed.about("evidence", apart[0], paper)
    assert (row["judges"], row["deviation"]) == (
        ["cedar", "dogwood", "fern"],
        "Not as registered: fern.",
    )


def test_the_period_ends_with_one_final_sweep(followed, apart):
    entry = apart[0]
    end, final = ((each - day(0)).days for each in (entry.period_end, entry.final_analysis))
    followed.publish(entry, entered=end)
    after = followed.publish(apart[1], entered=end + 1)
    followed.follow(end + 2)
    assert followed.about("evidence", apart[1], after)[0]["standing"] == "after_period"
    assert [followed.status(each)["state"] for each in apart[:2]] == ["supported", "unknown"]
    assert followed.look(final).sweep
    followed.run("current_status")
    finals = "SELECT DISTINCT round, final FROM follow_up_statistics ORDER BY round"
    assert [row["final"] for row in followed.sql(finals)] == [False, True]
    followed.publish(apart[2], entered=final + 5)
    assert followed.look(final + 1) is None
    assert followed.look(final + 10) is None
