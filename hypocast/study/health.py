"""One tiny request to everything that a study calls."""

import asyncio

from hypocast.errors import HypocastError
from hypocast.literature.services import open_services
from hypocast.literature.services.fetcher import Client
from hypocast.models.doctor import Finding, examine
from hypocast.study.roles import models_in_roles
from hypocast.study.study import Study

_NEEDED_FOR = {
    "pubmed": ("pubmed",),
    "openalex_locations": ("openalex", "biorxiv"),
    "openalex_search": ("openalex", "biorxiv"),
    "crossref_relations": ("crossref", "biorxiv"),
    "crossref_search": ("crossref", "biorxiv"),
    "europepmc_authors": ("europepmc", "biorxiv"),
}


async def examine_study(study: Study) -> list[Finding]:
    names = models_in_roles(study.settings)
    models, services = await asyncio.gather(
        examine(study.settings, study.ledger, study.secrets, names), _examine_services(study)
    )
    return [*models, *services]


async def _examine_services(study: Study) -> list[Finding]:
    # A person is waiting to hear that a service is down, so it is not tried for a minute first.
    literature = study.settings.literature.model_copy(update={"attempts": 2})
    settings = study.settings.model_copy(update={"literature": literature})
    used = {name for source in literature.preprint_sources for name in _NEEDED_FOR[source]}
    if settings.monthly or any(not (c.papers or c.tasks_file) for c in settings.cohorts.values()):
        used.add("pubmed")
    async with open_services(
        settings, study.ledger, study.secrets, retrieval_round="doctor", today=study.today
    ) as services:
        clients = services.by_name.items()
        return await asyncio.gather(*(_ping(*each) for each in clients if each[0] in used))


async def _ping(name: str, client: Client) -> Finding:
    try:
        await client.ping()
    except HypocastError as error:
        return Finding(name, False, str(error))
    return Finding(name, True, "It answers.")
