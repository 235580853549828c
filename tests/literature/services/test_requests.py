"""Retries, limits, keys and the ledger, as a service sees them."""

import asyncio
import logging
import multiprocessing
from datetime import UTC, date, datetime, timedelta
from email.utils import format_datetime
from itertools import pairwise

import pytest

from hypocast.errors import Outage
from hypocast.ledger.ledger import Ledger
from hypocast.literature.services import NotRetrieved, open_services
from hypocast.settings.study import Settings
from hypocast.simulator.messages import SIMULATED_HEADER, Response
from tests.support.literature_server import UNAVAILABLE

AUGUST = date(2026, 8, 1), date(2026, 8, 31)
JOBS = {
    "pubmed": lambda services: services.pubmed.search("aging", *AUGUST),
    "crossref": lambda services: services.crossref.search_preprints("aging", ()),
    "openalex": lambda services: services.openalex.search_preprints("aging"),
    "europepmc": lambda services: services.europepmc.search("SRC:PPR AND aging", limit=5),
    "biorxiv": lambda services: services.biorxiv.versions("10.1101/097196"),
}
SEARCH = JOBS["pubmed"]
ERRORS_WITH_200 = (
    b"",
    b'{"version": "6.9"}',
    b"<eSearchResult><ERROR>Search Backend failed</ERROR></eSearchResult>",
    b'{"esearchresult": {"ERROR": "Backend failed:\nbusy"}}',
    b'{"errCode": 500, "errMsg": "busy"}',
    b'{"messages": [{"status": "database busy"}], "collection": []}',
    b"<html><body>Try later</body></html>",
)


def first_replies(*replies):
    waiting = list(replies)
    return lambda request: waiting.pop(0) if waiting else None


@pytest.mark.parametrize("service", JOBS)
def test_an_error_sent_with_200_is_retried_and_never_stored(server, service):
    async def meet_each_error(services):
        server.instead = first_replies(*(Response(200, body) for body in ERRORS_WITH_200))
        return await JOBS[service](services)

    server.instead = lambda request: Response(200, ERRORS_WITH_200[1])
    with pytest.raises(Outage):
        server.ask(JOBS[service])
    assert len(server.requests) >= 3
    assert server.stored() == 0

    server.requests.clear()
    answer = server.ask(meet_each_error, attempts=10)
    assert len(server.requests) > len(ERRORS_WITH_200)
    assert answer == server.ask(JOBS[service], retrieval_round="2")


def test_a_round_is_replayed_and_a_new_round_asks_again(server):
    first = server.ask(SEARCH)
    added = server.library.add("Aging, indexed late", "", entered=AUGUST[0])
    assert server.ask(SEARCH) == first
    assert len(server.requests) == 1
    assert server.ask(SEARCH, retrieval_round="2") == [added.pmid, *first]


def test_replaying_only_sends_and_writes_nothing(server):
    first = server.ask(SEARCH)
    assert server.ask(SEARCH, replay_only=True) == first
    for job in (JOBS["crossref"], lambda services: services.pubmed.ping()):
        with pytest.raises(NotRetrieved):
            server.ask(job, replay_only=True)
    assert (len(server.requests), server.stored()) == (1, 1)


def test_a_simulators_reply_is_replayed_only_at_its_own_address(server):
    empty = b'{"esearchresult": {"count": "0", "idlist": []}}'
    server.instead = first_replies(Response(200, empty, {SIMULATED_HEADER: "7"}))
    assert server.ask(SEARCH) == []
    assert server.ask(SEARCH, replay_only=True) == []
    assert server.ask(SEARCH, base_url=server.url.replace("127.0.0.1", "localhost"))


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(server, as_date):
    wait = format_datetime(datetime.now(UTC) + timedelta(seconds=2), True) if as_date else "0.3"
    server.instead = first_replies(Response(429, b"", {"retry-after": wait}))
    assert server.ask(SEARCH)
    answered = datetime.now(UTC)
    if as_date:
        assert answered >= datetime.strptime(wait + "+0000", "%a, %d %b %Y %H:%M:%S GMT%z")
    else:
        assert server.arrivals[1] - server.arrivals[0] >= 0.3


def test_a_spent_allowance_stops_searches_at_once_and_names_the_key(server):
    spent = Response(429, b"budget spent", {"retry-after": "30000"})
    server.instead = lambda request: spent if "search" in request.query else None

    async def job(services):
        for words in ("aging", "mice"):
            with pytest.raises(Outage, match=r"500 minutes.*OPENALEX_API_KEY"):
                await services.openalex.search_preprints(words)
        return await services.openalex.work(doi=None, pmid="800000001")

    assert server.ask(job).title
    assert len(server.requests) == 2


def test_a_service_that_is_down_is_not_asked_about_every_paper(server):
    server.take_down("crossref")

    async def job(services):
        for number in range(50):
            with pytest.raises(Outage, match="Crossref"):
                await services.crossref.work(f"10.5555/{number}")

    server.ask(job)
    assert len(server.requests) < 10


def test_one_request_that_keeps_failing_does_not_stop_the_others(server):
    server.instead = lambda request: UNAVAILABLE if request.path.endswith("bad") else None

    async def job(services):
        with pytest.raises(Outage):
            await services.crossref.work("10.5555/bad")
        return await services.crossref.work("10.5555/simulated.800000001")

    assert server.ask(job).title


@pytest.mark.parametrize("service", ["openalex", "crossref"])
def test_not_found_from_a_wrong_address_is_no_answer(server, service):
    job = {
        "openalex": lambda services: services.openalex.work(doi="10.5555/none", pmid=None),
        "crossref": lambda services: services.crossref.work("10.5555/none"),
    }[service]
    with pytest.raises(Outage):
        server.ask(job, urls={service: f"{server.url}/wrong"})
    assert server.stored() == 0
    assert server.ask(job) is None


def test_keys_are_sent_but_never_kept_or_shown(server, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    secrets = {"NCBI_API_KEY": "ncbi-secret-1", "OPENALEX_API_KEY": "alex-secret-2"}
    for service in ("pubmed", "openalex", "crossref"):
        server.ask(JOBS[service], secrets=secrets, contact="lab@example.org")
    to_pubmed, to_openalex, to_crossref = server.requests
    assert to_pubmed.query["api_key"] == "ncbi-secret-1"
    assert to_pubmed.query["email"] == to_crossref.query["mailto"] == "lab@example.org"
    assert to_openalex.headers["authorization"] == "Bearer alex-secret-2"
    assert "secret" not in repr(to_crossref)

    server.instead = lambda request: Response(400, b"API key invalid: ncbi-secret-1")
    with pytest.raises(Outage, match="Check NCBI_API_KEY") as refusal:
        server.ask(SEARCH, secrets=secrets, retrieval_round="2")
    assert "secret" not in str(refusal.value) + caplog.text
    assert not any(b"-secret-" in path.read_bytes() for path in tmp_path.glob("ledger*"))


def test_each_service_can_be_pinged(server):
    async def ping_all(services):
        for client in services.by_name.values():
            await client.ping()

    server.ask(ping_all)
    assert [request.path.split("/")[1] for request in server.requests] == list(JOBS)
    server.take_down("europepmc")
    with pytest.raises(Outage, match="Europe PMC did not answer: HTTP 503"):
        server.ask(ping_all)
    assert server.stored() == 0


def test_a_limit_stated_in_a_reply_is_followed(server):
    limit = {"x-rate-limit-limit": "5", "x-rate-limit-interval": "1s"}
    server.instead = lambda request: Response(200, b'{"status":"ok","message":{"DOI":"a"}}', limit)

    async def job(services):
        for number in range(5):
            await services.crossref.work(f"10.5555/{number}")

    server.ask(job)
    assert server.arrivals[-1] - server.arrivals[0] >= 3 * 0.2


def _fetch_six(folder, url, worker, start):
    literature = {"base_url": url, "requests_per_second": {"pubmed": 10}}
    settings = Settings.model_validate({"literature": literature})

    async def job(ledger):
        session = open_services(settings, ledger, {}, retrieval_round="1", today=AUGUST[1])
        async with session as services:
            start.wait()
            await asyncio.gather(*(services.pubmed.fetch([f"{worker}{n}"]) for n in range(6)))

    with Ledger.open(folder) as ledger:
        asyncio.run(job(ledger))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_the_pace_holds_across_processes(server, tmp_path):
    server.stored()
    forks = multiprocessing.get_context("fork")
    start = forks.Barrier(3)
    workers = [
        forks.Process(target=_fetch_six, args=(tmp_path, server.url, number, start))
        for number in (1, 2, 3)
    ]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join(60)
    gaps = sorted(later - earlier for earlier, later in pairwise(server.arrivals))
    assert len(gaps) == 17
    # Each process on a pace of its own would be done in 0.5 s. A busy machine can bunch a few.
    assert sum(gaps) >= 1.3
