"""PubMed and PubMed Central, through NCBI's E-utilities."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

from hypocast.concurrency import finish_all
from hypocast.errors import InputError, Outage
from hypocast.literature.papers import Paper
from hypocast.literature.pubmed_xml import read_pubmed_xml
from hypocast.literature.services.fetcher import Client
from hypocast.literature.services.queries import any_of, quoted_doi
from hypocast.literature.services.replies import (
    BadReply,
    Call,
    article_with_body,
    is_xml,
    json_object,
    xml_root,
)

DateType = Literal["edat", "crdt", "pdat"]
"""Entry date (backdated for very late records), creation date, or publication date."""

CAP = 9_999
ORIGIN = "PubMed"
_FETCH_BATCH = 200
_DOI_BATCH = 40


@dataclass(frozen=True)
class Hits:
    ids: tuple[str, ...]
    count: int
    """How many records match, which may be more than `ids` holds."""
    unknown_fields: tuple[str, ...] = ()
    """Field tags that PubMed read as free text."""

    @property
    def capped(self) -> bool:
        return self.count > len(self.ids)


@dataclass(frozen=True)
class Records:
    papers: tuple[Paper, ...]
    vanished: tuple[str, ...]
    """Ids that PubMed passed over in silence."""


def read_hits(body: bytes) -> Hits:
    if is_xml(body):
        root = xml_root(body, "eSearchResult")
        return Hits(
            tuple(node.text or "" for node in root.iterfind("IdList/Id")),
            int(root.findtext("Count", "")),
            tuple(node.text or "" for node in root.iterfind("ErrorList/FieldNotFound")),
        )
    result = json_object(body)["esearchresult"]
    if "ERROR" in result:
        raise BadReply(result["ERROR"])
    unknown_fields = result.get("errorlist", {}).get("fieldsnotfound", ())
    return Hits(tuple(result["idlist"]), int(result["count"]), tuple(unknown_fields))


def read_papers(body: bytes) -> list[Paper]:
    if len(xml_root(body, "PubmedArticleSet")) == 0:
        return []
    return [replace(paper, origin=ORIGIN) for paper in read_pubmed_xml(io.BytesIO(body), ORIGIN)]


def _search_call(term: str, limit: int, **more: str) -> Call[Hits]:
    def read(body: bytes) -> Hits:
        hits = read_hits(body)
        if hits.count and not hits.ids:
            raise BadReply(f"{hits.count} records were counted and none was listed")
        return hits

    params = {"db": "pubmed", "term": term, "retmax": str(limit), "retmode": "json", **more}
    return Call("/esearch.fcgi", params, read)


def _dates(start: date, end: date, datetype: DateType) -> dict[str, str]:
    return {"datetype": datetype, "mindate": f"{start:%Y/%m/%d}", "maxdate": f"{end:%Y/%m/%d}"}


class PubMed(Client):
    PROBE = _search_call("1[pmid]", 1)

    async def search(
        self, term: str, start: date, end: date, *, datetype: DateType = "edat"
    ) -> list[str]:
        """Every matching PMID of these days, both included, in ascending order."""
        hits = await self.search_capped(term, start, end, limit=CAP, datetype=datetype)
        if hits.unknown_fields:
            raise InputError(
                f"PubMed knows no field [{hits.unknown_fields[0]}] and would search for it as "
                f"text. Correct the query: {term}"
            )
        if hits.count <= CAP:
            return sorted(await self._rest(term, hits, _dates(start, end, datetype)), key=int)
        if start == end:
            raise InputError(
                f"{hits.count:,} records of {start} match, and PubMed lists at most {CAP:,}. "
                f"Narrow the query: {term}"
            )
        middle = start + (end - start) // 2
        first, second = await finish_all(
            self.search(term, since, until, datetype=datetype)
            for since, until in ((start, middle), (middle + timedelta(days=1), end))
        )
        return sorted({*first, *second}, key=int)

    async def _rest(self, term: str, hits: Hits, dates: dict[str, str]) -> set[str]:
        ids = set(hits.ids)
        while len(ids) < hits.count:
            page = await self._fetcher.get(_search_call(term, CAP, retstart=str(len(ids)), **dates))
            if ids.issuperset(page.ids):
                raise Outage(f"PubMed counted {hits.count} records and listed only {len(ids)}")
            ids.update(page.ids)
        return ids

    async def search_capped(
        self, term: str, start: date, end: date, *, limit: int, datetype: DateType = "edat"
    ) -> Hits:
        """At most `limit` PMIDs, with the true count."""
        call = _search_call(term, min(limit, CAP), **_dates(start, end, datetype))
        return await self._fetcher.get(call)

    async def fetch(self, pmids: Iterable[str]) -> Records:
        wanted = sorted(set(pmids))
        batches = await finish_all(
            self._fetcher.get(
                Call(
                    "/efetch.fcgi",
                    {"db": "pubmed", "retmode": "xml", "id": ",".join(batch)},
                    read_papers,
                )
            )
            for batch in _batches(wanted, _FETCH_BATCH)
        )
        found = {paper.pmid: paper for batch in batches for paper in batch}
        return Records(
            tuple(found[pmid] for pmid in wanted if pmid in found),
            tuple(pmid for pmid in wanted if pmid not in found),
        )

    async def by_doi(self, dois: Iterable[str]) -> dict[str, Paper]:
        """The records, and so the PMIDs, of those DOIs that PubMed knows."""
        wanted = set(dois)
        searches = await finish_all(
            self._fetcher.get(_search_call(any_of(f"{quoted_doi(d)}[doi]" for d in batch), 200))
            for batch in _batches(sorted(wanted), _DOI_BATCH)
        )
        records = await self.fetch(pmid for hits in searches for pmid in hits.ids)
        # A phrase that PubMed cannot find is searched loosely, so each hit is verified.
        return {paper.doi: paper for paper in records.papers if paper.doi and paper.doi in wanted}

    async def record(self, *, pmid: str | None, doi: str | None) -> Paper | None:
        """One paper as PubMed has it in this round; none if it has not."""
        if pmid:
            return next(iter((await self.fetch([pmid])).papers), None)
        return (await self.by_doi([doi])).get(doi) if doi else None

    async def full_text(self, pmcid: str) -> bytes | None:
        """JATS from PubMed Central; none for a restricted article."""
        params = {"db": "pmc", "id": pmcid.upper().removeprefix("PMC")}
        return await self._fetcher.get(Call("/efetch.fcgi", params, article_with_body))


def _batches(items: Sequence[str], size: int) -> list[Sequence[str]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
