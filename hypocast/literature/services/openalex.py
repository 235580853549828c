"""OpenAlex: the places where a work can be read, and the search of preprints."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from hypocast.literature.identifiers import is_preprint_doi, normalise_doi
from hypocast.literature.markup import plain_text
from hypocast.literature.services.fetcher import Client
from hypocast.literature.services.queries import in_path, plain_words
from hypocast.literature.services.replies import Call, json_object
from hypocast.literature.services.works import Work, iso_day, registered_doi

# `submittedVersion` alone says little: OpenAlex also gives it to copies of the published article
# in PubMed Central, DOAJ and university repositories, and calls bioRxiv's `acceptedVersion`.
_PREPRINT_SERVER = re.compile(
    r"rxiv|preprint|research ?square|ssrn|authorea|osf\.io|qeios|ess ?open ?archive", re.IGNORECASE
)
_FIELDS = "id,doi,title,publication_date,authorships,locations,abstract_inverted_index"
_DOI_IN_ADDRESS = re.compile(r"10\.\d{4,9}/[^?#\s]+")


def read_work(body: bytes) -> Work:
    return _work(json_object(body))


def read_works(body: bytes) -> list[Work]:
    """A hit is judged by its text, so it needs no locations; a single record is asked for them."""
    return [_work({"locations": (), **item}) for item in json_object(body)["results"]]


def _work(item: Mapping[str, Any]) -> Work:
    doi = registered_doi(item.get("doi"))
    preprints = filter(None, map(_preprint_at, item["locations"]))
    return Work(
        work_id=doi or item["id"],
        doi=doi,
        title=plain_text(item.get("title") or ""),
        abstract=_abstract(item.get("abstract_inverted_index") or {}),
        authors=tuple(filter(None, map(_author, item.get("authorships") or ()))),
        posted=iso_day(item.get("publication_date")),
        preprints=tuple({work.work_id: work for work in preprints}.values()),
        retracted=bool(item.get("is_retracted")),
    )


def _preprint_at(location: Mapping[str, Any]) -> Work | None:
    address = unquote(location.get("landing_page_url") or location.get("pdf_url") or "")
    source = location.get("source") or {}
    name = source.get("display_name") or ""
    written = _DOI_IN_ADDRESS.search(address)
    doi = normalise_doi(written[0]) if written else None
    if _PREPRINT_SERVER.search(f"{address} {name}") or (doi and is_preprint_doi(doi)):
        registered = registered_doi(address) if "doi.org/" in address else doi
        return Work(work_id=registered or address or name, doi=registered)
    return None


def _author(authorship: Mapping[str, Any]) -> str:
    name = authorship.get("raw_author_name") or (authorship.get("author") or {}).get("display_name")
    return name or ""


def _abstract(positions: Mapping[str, list[int]]) -> str:
    words = sorted((place, word) for word, places in positions.items() for place in places)
    return " ".join(word for _, word in words)


class OpenAlex(Client):
    PROBE = Call("/works", {"per_page": "1"}, read_works)

    async def work(self, *, doi: str | None, pmid: str | None) -> Work | None:
        """The record under either id; none if OpenAlex has not indexed the work."""
        for scheme, value in (("doi", doi), ("pmid", pmid)):
            if value:
                path = f"/works/{scheme}:{in_path(value)}"
                call = Call[Work | None](path, {}, read_work, missing=lambda _: None)
                if work := await self._fetcher.get(call):
                    return work
        return None

    async def search_preprints(self, words: str) -> list[Work]:
        """Preprints that hold every word. Each search takes from a small daily allowance."""
        query = {"filter": "type:preprint", "search": plain_words(words)}
        params = query | {"per_page": "50", "select": _FIELDS}
        return await self._fetcher.get(Call("/works", params, read_works, listing=True))
