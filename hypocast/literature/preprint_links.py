"""A record's links to its earlier versions, kept as the citations that PubMed prints."""

import re
from dataclasses import dataclass
from datetime import date

from hypocast.literature.citations import citation_dates, publication_period
from hypocast.literature.identifiers import date_in_doi, normalise_doi


@dataclass(frozen=True)
class PreprintLink:
    doi: str | None
    pmid: str | None
    earliest: date | None
    """The earlier of the cited date and the DOI's own, since a later version may be cited."""


def link_text(citation: str, pmid: str | None) -> str:
    """An item of `Paper.preprint_links`, spelled as in MEDLINE text."""
    return f"{citation} PMID: {pmid}".strip() if pmid else citation


def read_link(citation: str) -> PreprintLink:
    doi = normalise_doi(citation)
    pmid = re.search(r"PMID:? *(\d+)", citation)
    dates = citation_dates(citation)
    cited = publication_period(dates.issue, dates.electronic)
    days = (cited.first if cited else None, date_in_doi(doi) if doi else None)
    return PreprintLink(doi, pmid[1] if pmid else None, min(filter(None, days), default=None))
