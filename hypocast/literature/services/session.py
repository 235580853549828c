"""The five services, opened together for one retrieval round."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import date
from typing import TypeVar

import httpx2

from hypocast.errors import Outage
from hypocast.ledger.ledger import Ledger
from hypocast.literature.papers import Paper
from hypocast.literature.services.biorxiv import BioRxiv
from hypocast.literature.services.crossref import Crossref
from hypocast.literature.services.endpoints import endpoint
from hypocast.literature.services.europepmc import EuropePmc
from hypocast.literature.services.fetcher import Client, Fetcher
from hypocast.literature.services.openalex import OpenAlex
from hypocast.literature.services.pubmed import PubMed
from hypocast.literature.services.wire import Wire
from hypocast.settings.literature import Service
from hypocast.settings.study import Settings
from hypocast.simulator.transport import simulated_transport

SomeClient = TypeVar("SomeClient", bound=Client)


@dataclass(frozen=True)
class Services:
    pubmed: PubMed
    crossref: Crossref
    openalex: OpenAlex
    europepmc: EuropePmc
    biorxiv: BioRxiv

    @property
    def by_name(self) -> dict[str, Client]:
        return dict(vars(self))

    async def full_text(self, paper: Paper) -> bytes | None:
        """The paper as JATS. None means that no open text exists; a failure raises `Outage`."""
        failure: Outage | None = None
        if paper.pmcid:
            try:
                if text := await self.pubmed.full_text(paper.pmcid):
                    return text
            except Outage as outage:
                failure = outage
        record = await self.europepmc.article(pmid=paper.pmid, doi=paper.doi)
        if record and record.open_pmcid:
            # Europe PMC can list an article as open before it serves the text.
            text = await self.europepmc.full_text(record.open_pmcid)
            if text := text or await self.pubmed.full_text(record.open_pmcid):
                return text
        if failure:
            raise failure
        return None


@asynccontextmanager
async def open_services(
    settings: Settings,
    ledger: Ledger,
    secrets: Mapping[str, str],
    *,
    retrieval_round: str,
    today: date,
    replay_only: bool = False,
) -> AsyncIterator[Services]:
    """Requests already answered in `retrieval_round` are replayed; a new round asks again.

    With `replay_only` nothing is sent or written, and any other request raises `NotRetrieved`.
    """
    connections: dict[bool, httpx2.AsyncClient] = {}

    def connect(service: Service, kind: type[SomeClient]) -> SomeClient:
        place = endpoint(service, settings, secrets, today)
        if place.embedded not in connections:
            connections[place.embedded] = httpx2.AsyncClient(
                transport=simulated_transport(settings.simulator) if place.embedded else None,
                headers={"user-agent": "hypocast"},
                follow_redirects=True,
                timeout=None,  # The wire bounds the whole exchange instead.
            )
        wire = Wire(place, connections[place.embedded], ledger, settings.literature, kind.PROBE)
        return kind(Fetcher(wire, ledger, retrieval_round, today, replay_only=replay_only))

    try:
        yield Services(
            connect("pubmed", PubMed),
            connect("crossref", Crossref),
            connect("openalex", OpenAlex),
            connect("europepmc", EuropePmc),
            connect("biorxiv", BioRxiv),
        )
    finally:
        for connection in connections.values():
            await connection.aclose()
