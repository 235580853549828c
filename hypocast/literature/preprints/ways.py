"""The six ways of looking for an earlier version. Each raises `Outage` when it gets no answer."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

from hypocast.errors import Outage
from hypocast.literature.papers import Paper
from hypocast.literature.preprint_links import read_link
from hypocast.literature.preprints.names import Name, people
from hypocast.literature.preprints.words import telling_words
from hypocast.literature.services import Services
from hypocast.literature.services.pubmed import ORIGIN
from hypocast.literature.services.queries import all_of, any_of, phrase
from hypocast.literature.services.works import Work, earliest
from hypocast.settings.literature import PreprintSource

_AUTHOR_HITS = 100
_RANKING_WORDS = 8
# OpenAlex wants every word, so each further one is a chance to miss a reworded preprint.
_REQUIRED_WORDS = 3


@dataclass(frozen=True, kw_only=True)
class Sighting:
    """What one source shows."""

    linked: Sequence[Work] = ()
    """Works that the source itself calls versions of the paper."""
    hits: Sequence[Work] = ()
    """Search results, still to be compared with the paper."""
    note: str
    """What was looked at."""
    retracted: bool = False
    stale: bool = False
    """The answer comes from a saved record, because the service gave none."""


def linked_works(paper: Paper) -> list[Work]:
    """The earlier versions that a PubMed record cites."""
    links = {citation: read_link(citation) for citation in paper.preprint_links}
    return [
        Work(work_id=link.doi or link.pmid or citation, doi=link.doi, posted=link.earliest)
        for citation, link in links.items()
    ]


def saved_links(paper: Paper, outage: Outage) -> Sighting | None:
    """What a saved PubMed record shows by itself, for a study that works offline."""
    if not paper.from_pubmed or paper.origin == ORIGIN:
        return None
    note = f"Read the links of the saved record, since {outage}"
    return Sighting(linked=linked_works(paper), note=note, stale=True)


async def _pubmed(services: Services, paper: Paper) -> Sighting:
    record = await services.pubmed.record(pmid=paper.pmid, doi=paper.doi)
    if record is None and paper.origin == ORIGIN:
        raise Outage("PubMed no longer gives the record.")
    if record is None:
        return Sighting(linked=linked_works(paper), note="PubMed has no record of the paper.")
    if record.problem and not record.title:
        raise Outage(f"PubMed's record cannot be read: {record.problem}")
    linked = dict.fromkeys((*linked_works(paper), *linked_works(record)))
    return Sighting(
        linked=[await _with_own_record(services, work) for work in linked],
        note=f"Read the links of PMID {record.pmid}.",
        retracted=record.retracted,
    )


async def _with_own_record(services: Services, cited: Work) -> Work:
    """A link with a PMID and no DOI cannot be traced to a first version until it is looked up."""
    is_pmid = cited.work_id.isdecimal()
    record = await services.pubmed.record(pmid=cited.work_id, doi=None) if is_pmid else None
    if record is None:
        return cited
    posted = earliest(cited.posted, record.first_public)
    return Work(work_id=record.doi or cited.work_id, doi=record.doi, posted=posted)


async def _openalex_locations(services: Services, paper: Paper) -> Sighting:
    work = await services.openalex.work(doi=paper.doi, pmid=paper.pmid)
    if work is None:
        return Sighting(note="OpenAlex has no record of the paper.")
    note = f"Read the locations of {work.work_id}."
    return Sighting(linked=work.preprints, note=note, retracted=work.retracted)


async def _crossref_relations(services: Services, paper: Paper) -> Sighting:
    if not paper.doi:
        return Sighting(note="The paper has no DOI for a relation to name.")
    work = await services.crossref.work(paper.doi)
    pointing_here = await services.crossref.preprints_of(paper.doi)
    return Sighting(
        linked=[*(work.preprints if work else ()), *pointing_here],
        note=f"Read the relations {'from and to' if work else 'to'} {paper.doi}.",
        retracted=bool(work and work.retracted),
    )


async def _europepmc_authors(services: Services, paper: Paper) -> Sighting:
    authors = [f"AUTH:{name}" for each in _key_authors(paper) if (name := phrase(each.indexed))]
    words = any_of(map(phrase, telling_words(paper.title, paper.abstract, _RANKING_WORDS)))
    query = all_of(["SRC:PPR", any_of(authors) or _needed(words)])
    page = await services.europepmc.search(query, limit=_AUTHOR_HITS)
    hits = list(page.works)
    if page.count > len(hits) and authors:
        # Common names have thousands of preprints: ask for the topic, and for two names at once.
        pairs = any_of(f"({all_of(pair)})" for pair in combinations(authors, 2))
        for team in filter(None, (pairs, any_of(authors))):
            narrowed = all_of(["SRC:PPR", team, words])
            hits += (await services.europepmc.search(narrowed, limit=_AUTHOR_HITS)).works
    return _searched(hits, query)


async def _crossref_search(services: Services, paper: Paper) -> Sighting:
    surnames = [name.surname for name in _key_authors(paper)]
    hits = await services.crossref.search_preprints(_needed(paper.title), surnames)
    return _searched(hits, "the title and the first and last authors")


async def _openalex_search(services: Services, paper: Paper) -> Sighting:
    words = _needed(" ".join(telling_words(paper.title, paper.abstract, _REQUIRED_WORDS)))
    return _searched(await services.openalex.search_preprints(words), words)


def _key_authors(paper: Paper) -> list[Name]:
    """The first two and the last."""
    names = people(paper.authors)
    return list(dict.fromkeys((*names[:2], *names[-1:])))


def _needed(words: str) -> str:
    if not words:
        raise Outage("The paper has no title to search for.")
    return words


def _searched(hits: Sequence[Work], query: str) -> Sighting:
    distinct = list(dict.fromkeys(hits))
    return Sighting(hits=distinct, note=f"Searched for {query}; hits compared: {len(distinct)}.")


WAYS: dict[PreprintSource, Callable[[Services, Paper], Awaitable[Sighting]]] = {
    "pubmed": _pubmed,
    "openalex_locations": _openalex_locations,
    "crossref_relations": _crossref_relations,
    "europepmc_authors": _europepmc_authors,
    "crossref_search": _crossref_search,
    "openalex_search": _openalex_search,
}
