"""From a search or saved files to a reserve of clear papers."""

import random
import time
from collections import Counter
from datetime import date

import pytest

from hypocast.cohort.candidates import gather_candidates
from hypocast.cohort.clearance import clearance
from hypocast.cohort.reserve import check_reserve
from hypocast.cohort.screening import in_cohort_order, screen
from hypocast.errors import InputError, Outage
from hypocast.settings.cohorts import CohortSettings
from hypocast.simulator.literature.articles import Preprint
from hypocast.simulator.messages import Response
from tests.support.literature_server import UNAVAILABLE

COHORT = CohortSettings(window={"from": "2026-08-01", "to": "2026-09-15"}, boundary="2026-06-30")
SOURCES = ["pubmed", "openalex_search"]


def gather(server, *files):
    cohort = COHORT.model_copy(update={"papers": files})
    literature = server.settings().literature
    return server.ask(lambda s: gather_candidates(server.folder, cohort, literature, s))


def reserve(server, papers, *, wanted=4, always=(), skip=(), retrieval_round="1"):
    """Each checked paper's state, in the order of the rows."""
    literature = server.settings(preprint_sources=SOURCES).literature
    rows = server.ask(
        lambda services: check_reserve(
            services,
            papers,
            COHORT,
            literature,
            wanted=wanted,
            always=always,
            skip=skip,
            today=server.today,
        ),
        retrieval_round=retrieval_round,
    )
    by_id = {paper.paper_id: paper for paper in papers}
    return {
        name: clearance(
            by_id[name], [row for row in rows if row.paper_id == name], COHORT, literature
        ).state
        for name in dict.fromkeys(row.paper_id for row in rows)
    }


def eligible(server, papers):
    literature = server.settings().literature
    return [
        each.paper_id for each in in_cohort_order(papers) if not screen(each, COHORT, literature)
    ]


def test_the_search_finds_the_windows_research_papers(server):
    planted = server.library.entered(COHORT.window.start, COHORT.window.end)
    expected = {each.pmid: each.abstract for each in planted if each.kind != "test"}
    assert {paper.pmid: paper.abstract for paper in gather(server)} == expected


def test_an_id_that_pubmed_lists_and_does_not_give_is_kept(server):
    listed = Response(200, b'{"esearchresult": {"count": "2", "idlist": ["5", "800000220"]}}')
    server.instead = lambda request: listed if "esearch" in request.path else None
    assert {each.pmid: bool(each.problem) for each in gather(server)} == {
        "5": True,
        "800000220": False,
    }


def test_saved_ids_are_completed_and_merged(server):
    day = date(2026, 8, 3)
    one = server.library.add("One", "First text.", entered=day)
    two = server.library.add("Two", "Second text.", entered=day, preprint=Preprint(posted=day))
    (server.folder / "ids.txt").write_text(f"{one.pmid}\n{two.doi}\n{two.posting.doi}\n77\n")
    (server.folder / "more.csv").write_text(f"doi;title\n{one.doi.upper()};One\n")
    papers = {paper.paper_id: paper for paper in gather(server, "ids.txt", "more.csv")}
    assert {name: (each.abstract, each.first_public) for name, each in papers.items()} == {
        one.pmid: ("First text.", day),
        two.pmid: ("Second text.", day),
        two.posting.doi: ("Second text.", day),
        "77": ("", None),
    }
    assert papers["77"].problem == "no service knows this id"
    assert "more.csv" in papers[one.pmid].origin


def test_whole_saved_records_need_no_service_and_gaps_wait_for_one(server):
    header, whole = "pmid,title,abstract,date\n", "1,One,Text.,2026-08-03\n"
    (server.folder / "whole.csv").write_text(header + whole)
    (server.folder / "gap.csv").write_text(header + whole + "2,Two,,2026-08-03\n")
    server.instead = lambda request: UNAVAILABLE
    assert len(gather(server, "whole.csv")) == 1
    assert server.requests == []
    with pytest.raises(Outage, match=r"gap\.csv.*PubMed"):
        gather(server, "gap.csv")
    with pytest.raises(InputError, match=r"absent\.csv"):
        gather(server, "absent.csv")


def test_checking_stops_at_the_paper_that_completes_the_reserve(server):
    papers = gather(server)
    states = reserve(server, papers)
    assert list(states) == eligible(server, papers)[: len(states)]
    assert Counter(states.values())["clear"] == 12 < len(states)
    assert list(states.values())[-1] == "clear"

    chance = random.Random(1)
    server.instead = lambda request: time.sleep(chance.random() / 50)
    shuffled = chance.sample(papers, len(papers))
    assert list(reserve(server, shuffled, retrieval_round="2").items()) == list(states.items())


def test_admitted_papers_are_always_checked_and_other_cohorts_papers_never(server):
    papers = gather(server)
    first, second, *_, last = eligible(server, papers)
    states = reserve(
        server, papers, wanted=1, always=[last], skip=[first, f"10.5555/simulated.{second}"]
    )
    assert last in states
    assert not {first, second} & set(states)


def test_an_outage_stops_the_run_and_the_next_asks_only_what_is_missing(server):
    papers = gather(server)
    server.requests.clear()
    server.take_down("openalex")
    with pytest.raises(
        Outage, match=r"(?s)unknown for \d+ of 12 papers.*openalex_search: OpenAlex"
    ):
        reserve(server, papers)
    answered = {each.query["id"] for each in server.requests if "id" in each.query}
    assert len(answered) == 12

    server.requests.clear()
    server.take_down("nothing")
    assert Counter(reserve(server, papers).values())["clear"] == 12
    assert answered.isdisjoint(each.query.get("id") for each in server.requests)


def test_one_stray_failure_leaves_that_paper_out_and_goes_on(server):
    papers = gather(server)
    stray = next(name for name, state in reserve(server, papers).items() if state == "clear")
    server.instead = lambda request: UNAVAILABLE if request.query.get("id") == stray else None
    states = reserve(server, papers, retrieval_round="2")
    assert (states[stray], Counter(states.values())["clear"]) == ("unknown", 12)
