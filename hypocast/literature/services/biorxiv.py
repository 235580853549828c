"""bioRxiv and medRxiv: the day on which each version of a preprint was posted."""

import re

from hypocast.literature.identifiers import is_preprint_doi
from hypocast.literature.services.fetcher import Client
from hypocast.literature.services.queries import in_path
from hypocast.literature.services.replies import BadReply, Call, json_object
from hypocast.literature.services.works import Work, iso_day, registered_doi

_SERVERS = ("biorxiv", "medrxiv")
# Misses and errors both come as free text with HTTP 200; only these words mean a miss.
_MISS = re.compile(r"no (posts|articles?|results?|papers?) found|not (found|recogni[sz]able)", re.I)


def is_biorxiv_doi(doi: str) -> bool:
    return doi.startswith(("10.1101/", "10.64898/")) and is_preprint_doi(doi)


def read_versions(body: bytes) -> list[Work]:
    document = json_object(body)
    status = str(document["messages"][0]["status"])
    if status != "ok":
        if _MISS.search(status):
            return []
        raise BadReply(status)
    return [
        Work(
            work_id=row["doi"],
            doi=registered_doi(row["doi"]),
            title=row.get("title") or "",
            abstract=row.get("abstract") or "",
            authors=tuple(filter(None, (row.get("authors") or "").split("; "))),
            posted=iso_day(row["date"]),
            published_as=() if row.get("published", "NA") == "NA" else (row["published"].lower(),),
        )
        for row in document["collection"]
    ]


def _details_call(server: str, doi: str) -> Call[list[Work]]:
    return Call(f"/details/{server}/{in_path(doi)}/na/json", {}, read_versions)


class BioRxiv(Client):
    PROBE = _details_call("biorxiv", "10.1101/097196")

    async def versions(self, doi: str) -> list[Work]:
        """Every version, from whichever server has the preprint; empty if neither does."""
        for server in _SERVERS:
            if versions := await self._fetcher.get(_details_call(server, doi)):
                return versions
        return []
