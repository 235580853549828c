"""Europe PMC: preprints by author, and open full text."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from hypocast.literature.markup import plain_text
from hypocast.literature.services.fetcher import Client
from hypocast.literature.services.queries import quoted_doi
from hypocast.literature.services.replies import (
    BadReply,
    Call,
    article_with_body,
    excerpt,
    is_xml,
    json_object,
    xml_root,
)
from hypocast.literature.services.works import Work, earliest, iso_day, registered_doi

_PAGE_SIZE = 100


@dataclass(frozen=True)
class Page:
    works: tuple[Work, ...]
    count: int
    """How many records match, which may be more than `works` holds."""
    next_cursor: str | None = None


def read_page(body: bytes) -> Page:
    document = _from_xml(body) if is_xml(body) else json_object(body)
    if "resultList" not in document or "errCode" in document:
        raise BadReply(document.get("errMsg") or f"no list of results: {excerpt(body)}")
    works = tuple(map(_work, document["resultList"]["result"]))
    return Page(works, int(document["hitCount"]), document.get("nextCursorMark"))


def _from_xml(body: bytes) -> dict[str, Any]:
    """The service's default format, which it falls back on when `format` is lost on the way."""
    root = xml_root(body, "responseWrapper")
    document: dict[str, Any] = {str(node.tag): node.text for node in root}
    if (results := root.find("resultList")) is not None:
        flat = [{node.tag: node.text for node in item if len(node) == 0} for item in results]
        document["resultList"] = {"result": flat}
    return document


def _work(item: Mapping[str, Any]) -> Work:
    doi = registered_doi(item.get("doi"))
    versions = _listed(item, "versionList", "version")
    links = _listed(item, "commentCorrectionList", "commentCorrection")
    return Work(
        work_id=doi or item["id"],
        doi=doi,
        title=plain_text(item.get("title") or ""),
        abstract=plain_text(item.get("abstractText") or ""),
        authors=_authors(item),
        posted=earliest(
            iso_day(item.get("firstPublicationDate")),
            *(iso_day(version.get("firstPublishDate")) for version in versions),
        ),
        published_as=tuple(link["id"] for link in links if link.get("type") == "Preprint of"),
        open_pmcid=item.get("pmcid") if item.get("isOpenAccess") == "Y" else None,
    )


def _listed(item: Mapping[str, Any], outer: str, inner: str) -> list[dict[str, Any]]:
    return list((item.get(outer) or {}).get(inner, ()))


def _authors(item: Mapping[str, Any]) -> tuple[str, ...]:
    names = [
        author.get("fullName") or author.get("collectiveName")
        for author in _listed(item, "authorList", "author")
    ]
    return tuple(filter(None, names or (item.get("authorString") or "").rstrip(".").split(", ")))


def _search_call(query: str, size: int, cursor: str = "*") -> Call[Page]:
    params = {"resultType": "core", "format": "json", "pageSize": str(size), "cursorMark": cursor}
    return Call("/search", {"query": query, **params}, read_page)


class EuropePmc(Client):
    PROBE = _search_call("EXT_ID:1 AND SRC:MED", 1)

    async def search(self, query: str, *, limit: int) -> Page:
        """The most relevant records, page by page until there are `limit`, with the true count."""
        works: list[Work] = []
        cursor = "*"
        while True:
            page = await self._fetcher.get(_search_call(query, min(limit, _PAGE_SIZE), cursor))
            works += page.works
            enough = len(works) >= min(limit, page.count)
            if enough or not page.works or not page.next_cursor or page.next_cursor == cursor:
                return Page(tuple(works), page.count)
            cursor = page.next_cursor

    async def article(self, *, pmid: str | None, doi: str | None) -> Work | None:
        if pmid and pmid.isdigit():
            query = f"EXT_ID:{pmid} AND SRC:MED"  # A quoted id finds nothing.
        elif doi:
            query = f"DOI:{quoted_doi(doi)}"
        else:
            return None
        return next(iter((await self.search(query, limit=1)).works), None)

    async def full_text(self, open_pmcid: str) -> bytes | None:
        """JATS. Ask only for open articles: others get HTTP 500, which looks like an outage."""
        path = f"/{quote(open_pmcid, safe='')}/fullTextXML"
        return await self._fetcher.get(Call(path, {}, article_with_body, missing=lambda _: None))
