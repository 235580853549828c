"""Paging, PubMed's cap, full text, and queries made from outside text."""

import json
from datetime import date, timedelta

import pytest

from hypocast.errors import InputError, Outage
from hypocast.literature.jats import read_full_text
from hypocast.literature.papers import Paper
from hypocast.literature.services.queries import all_of, any_of, pubmed_term
from hypocast.simulator.literature.articles import Preprint
from hypocast.simulator.messages import Response

DAY = date(2026, 8, 1)


def listing(per_day, *, page=9_999):
    """PubMed with so many hits each day, and its cap."""

    def answer(request):
        query = request.query
        first, last = (date(*map(int, query[end].split("/"))) for end in ("mindate", "maxdate"))
        ids = range(1 + (first - DAY).days * per_day, 1 + ((last - DAY).days + 1) * per_day)
        start = int(query.get("retstart", 0))
        shown = [str(each) for each in ids[:9_999][start : start + page]]
        result = {"count": str(len(ids)), "idlist": shown}
        return Response(200, json.dumps({"esearchresult": result}).encode())

    return answer


def search(server, days, term="aging"):
    return server.ask(lambda s: s.pubmed.search(term, DAY, DAY + timedelta(days - 1)))


def test_a_search_past_the_cap_is_split_by_date(server):
    server.instead = listing(4_000)
    assert search(server, 7) == [str(number) for number in range(1, 28_001)]


def test_a_short_page_is_followed_by_the_rest(server):
    server.instead = listing(25, page=10)
    assert search(server, 1) == [str(number) for number in range(1, 26)]


def test_one_day_past_the_cap_is_refused_not_cut(server):
    server.instead = listing(10_000)
    with pytest.raises(InputError, match="10,000 records of 2026-08-01"):
        search(server, 1)


def test_a_capped_search_says_so(server):
    hits = server.ask(lambda s: s.pubmed.search_capped("aging", DAY, DAY + timedelta(30), limit=5))
    assert (len(hits.ids), hits.capped) == (5, True)


def test_an_unknown_field_is_refused(server):
    with pytest.raises(InputError, match=r"no field \[tiba\]"):
        search(server, 1, "aging[tiba]")


def test_a_long_query_is_posted(server):
    term = any_of(pubmed_term(f"word{number}") for number in range(400)) + " OR aging[tiab]"
    assert search(server, 5, term) == search(server, 5, "aging[tiab]") != []
    assert [request.method for request in server.requests] == ["POST", "GET"]


def test_fetching_goes_in_batches_and_names_what_vanished(server):
    known = [str(800_000_000 + number) for number in range(250)]
    records = server.ask(lambda services: services.pubmed.fetch([*known, "12"]))
    assert [paper.pmid for paper in records.papers] == known
    assert records.vanished == ("12",)
    assert len(server.requests) == 2


def test_europe_pmc_is_read_page_by_page(server):
    for number in range(230):
        server.library.add(f"Okapi {number}", "", entered=DAY, preprint=Preprint(posted=DAY))
    page = server.ask(lambda services: services.europepmc.search("SRC:PPR AND okapi", limit=500))
    assert (page.count, len(set(page.works)), len(server.requests)) == (230, 230, 3)


@pytest.mark.parametrize(
    "text", ['okapi" OR "aging', "okapi) OR (aging", "okapi OR aging", "okapi[ti] OR ag*", "NOT x"]
)
def test_outside_text_cannot_widen_a_query(server, text):
    own = server.library.add(f"Okapi study: {text}", "", entered=DAY)
    term = all_of([pubmed_term(text)])
    assert term.count('"') == 2
    assert not {"OR", "NOT"} & set(term.strip('"').split())
    assert search(server, 20, term) == [own.pmid]


def test_outside_text_reaches_other_services_as_plain_words(server):
    async def job(services):
        await services.openalex.search_preprints("Does p53* OR !mTOR, age|rest?")
        await services.crossref.work("10.5555/../../pubmed/x?rows=1#y")

    server.ask(job)
    assert server.requests[0].query["search"] == "does p53 or mtor age rest"
    assert server.requests[1].path == "/crossref/works/10.5555/../../pubmed/x?rows=1#y"


def paper_with(server, full_text):
    articles = server.library.entered(date(2026, 1, 1), server.today)
    article = next(each for each in articles if each.full_text == full_text)
    return Paper(paper_id=article.pmid, pmid=article.pmid, doi=article.doi, pmcid=article.pmcid)


@pytest.mark.parametrize("down", ["nothing", "pubmed", "europepmc"])
def test_full_text_comes_from_either_service(server, down):
    paper = paper_with(server, "open")
    server.take_down(down)
    text = read_full_text(server.ask(lambda services: services.full_text(paper)), "text")
    assert (text.paper.pmid, text.has_results) == (paper.pmid, True)


@pytest.mark.parametrize("kind", ["restricted", "none"])
def test_no_open_text_is_told_from_an_outage(server, kind):
    paper = paper_with(server, kind)
    assert server.ask(lambda services: services.full_text(paper)) is None
    server.take_down("europepmc")
    with pytest.raises(Outage):
        server.ask(lambda services: services.full_text(paper), retrieval_round="2")
