"""Crossref: a work's record, its preprint relations, and the search of posted content."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from hypocast.literature.markup import plain_text
from hypocast.literature.services.fetcher import Client
from hypocast.literature.services.queries import in_path, plain_words
from hypocast.literature.services.replies import BadReply, Call, excerpt, is_xml, json_object
from hypocast.literature.services.works import Work, earliest, registered_doi

# Versions of one preprint crowd the top of a search, so look well below it.
_ROWS = "50"
_FIELDS = "DOI,type,title,abstract,author,posted,issued,published-online,created,relation"
_HEADING = re.compile(r"^\s*<(?:jats:)?title>\s*(?:abstract|summary)\s*</[^>]*>", re.IGNORECASE)
# Deposits often lose the spaces around italics: `structure in<i>PRCC</i>genes`.
_GLUED_ITALICS = re.compile(r"(?<=\w)</?(?:i|jats:italic)>(?=\w)")


def read_work(body: bytes) -> Work:
    return parse_work(_message(body))


def read_works(body: bytes) -> list[Work]:
    return [parse_work(item) for item in _message(body)["items"]]


def read_missing(body: bytes) -> None:
    """Crossref's own "not found", as opposed to that of a proxy or a wrong address."""
    if is_xml(body) or b"not found" not in body.lower():
        raise BadReply(f"HTTP 404: {excerpt(body)}")


def _message(body: bytes) -> Any:
    document = json_object(body)
    if document.get("status") != "ok":
        raise BadReply(excerpt(body))
    return document["message"]


def parse_work(item: Mapping[str, Any]) -> Work:
    doi = item["DOI"].lower()
    relations = item.get("relation") or {}
    stated = earliest(*(_day(item.get(name)) for name in ("posted", "issued", "published-online")))
    return Work(
        work_id=doi,
        doi=doi,
        title=_text(" ".join(item.get("title") or ())),
        abstract=_text(_HEADING.sub("", item.get("abstract") or "")),
        authors=tuple(filter(None, map(_author, item.get("author") or ()))),
        # Some servers overwrite the date with the newest version's; registration stays put.
        posted=earliest(stated, _day(item.get("created"))),
        preprints=tuple(map(_linked, relations.get("has-preprint", ()))),
        published_as=tuple(_linked(link).work_id for link in relations.get("is-preprint-of", ())),
        retracted=any(note.get("type") == "retraction" for note in item.get("updated-by", ())),
    )


def _text(markup: str) -> str:
    return plain_text(_GLUED_ITALICS.sub(" ", markup))


def _linked(link: Mapping[str, str]) -> Work:
    doi = registered_doi(link["id"]) if link.get("id-type") == "doi" else None
    prefix = "arxiv:" if link.get("id-type") == "arxiv" else ""
    return Work(work_id=doi or prefix + link["id"], doi=doi)


def _author(author: Mapping[str, str]) -> str:
    return author.get("name") or ", ".join(filter(None, map(author.get, ("family", "given"))))


def _day(field: Mapping[str, Any] | None) -> date | None:
    parts = ((field or {}).get("date-parts") or [[]])[0]
    year, month, day = [*parts, None, None, None][:3]
    try:
        return date(year, month or 1, day or 1) if year else None
    except ValueError:
        return None


class Crossref(Client):
    PROBE = Call("/works", {"rows": "0"}, read_works, listing=True)

    async def work(self, doi: str) -> Work | None:
        call = Call[Work | None](f"/works/{in_path(doi)}", {}, read_work, missing=read_missing)
        return await self._fetcher.get(call)

    async def preprints_of(self, doi: str) -> list[Work]:
        """Works that name this one as their article, which its own record may not mirror."""
        if "," in doi:  # It would begin another filter, and Crossref has no way to escape it.
            return []
        return await self._list({"filter": f"relation.type:is-preprint-of,relation.object:{doi}"})

    async def search_preprints(self, title: str, surnames: Sequence[str]) -> list[Work]:
        query = {"filter": "type:posted-content", "query.bibliographic": plain_words(title)}
        if authors := plain_words(" ".join(surnames)):
            query["query.author"] = authors
        return await self._list(query)

    async def _list(self, query: dict[str, str]) -> list[Work]:
        params = query | {"rows": _ROWS, "select": _FIELDS}
        return await self._fetcher.get(Call("/works", params, read_works, listing=True))
