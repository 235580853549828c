"""RIS, as Zotero, EndNote, Scopus and publishers write it."""

import re
from collections.abc import Iterator

from hypocast.files.dates import Period
from hypocast.literature.citations import citation_dates, publication_period
from hypocast.literature.drafts import Draft
from hypocast.literature.formats.authors import author_name
from hypocast.literature.formats.tagged import TaggedRecord, tagged_records
from hypocast.literature.identifiers import normalise_doi, normalise_pmcid, normalise_pmid
from hypocast.literature.papers import Paper

_YEAR = re.compile(r"\d{4}")


def is_ris(text: str) -> bool:
    return bool(re.search(r"^ *TY\s{1,3}[-–—]\s+\w+\s*$", text, re.MULTILINE))


def read_ris(text: str, origin: str) -> Iterator[Paper]:
    for record in tagged_records(text, opening=("TY",), closing="ER"):
        yield _paper(record, Draft(f"{origin}, line {record.line}"))


def _paper(record: TaggedRecord, draft: Draft) -> Paper:
    draft.identify(pmid=_pmid(record), doi=record.one("DO", "DI"))
    links = (link for link in record.all("UR") if "doi.org/" in link or "rxiv.org/" in link)
    draft.doi = draft.doi or normalise_doi(next(links, None))
    if record.one("C2").upper().startswith("PMC"):
        draft.pmcid = normalise_pmcid(record.one("C2"))
    draft.title = record.one("TI", "T1")
    draft.abstract = " ".join(record.all("AB", "N2"))
    draft.authors = [author_name(name) for name in record.all("AU", "A1")]
    draft.journal = record.one("J2", "JA", "JO", "T2", "JF")
    kinds = ["Journal Article"] if record.one("TY") in ("JOUR", "EJOUR") else []
    draft.publication_types = kinds + [kind for kind in record.all("M3") if not normalise_doi(kind)]
    draft.issue = _issue(record, draft)
    if _YEAR.search(edition := record.one("ET")):  # EndNote keeps the electronic date here.
        draft.electronic = citation_dates(re.sub(r"(\d{4})(\d\d)", r"\1/\2/", edition)).issue
    return draft.paper()


def _pmid(record: TaggedRecord) -> str:
    """An accession number is a PMID only if the record says that it came from PubMed."""
    database = " ".join(record.all("DB") + record.all("DP"))
    if re.search("pubmed|medline|nlm", database, re.IGNORECASE):
        named = record.all("AN", "ID")
    else:
        named = []
    named += [link for link in record.all("UR") if "pubmed" in link]
    notes = " ".join(note for tag in ("AN", "C2", "M1", "U2") for note in record.all(tag))
    named += re.findall(r"PMID:? *(\d+)", notes)
    return next(filter(None, map(normalise_pmid, named)), "")


def _issue(record: TaggedRecord, draft: Draft) -> Period | None:
    coarse, exact = _date_text(record.one("PY", "Y1")), _date_text(record.one("DA", "Y1"))
    year = _YEAR.search(coarse)
    if year and exact[:1].isalpha() and not _YEAR.search(exact):  # "PY - 2020", "DA - Sep 5"
        exact = f"{year[0]} {exact}"
    return publication_period(draft.period(coarse), draft.period(exact))


def _date_text(text: str) -> str:
    """RIS dates are "year/month/day/anything", and any part may be empty."""
    parts = re.match(r"(\d{4})/(\d*)/(\d*)/", text)
    return " ".join(part for part in parts.groups() if part.strip("0")) if parts else text
