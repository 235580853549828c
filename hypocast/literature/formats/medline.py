"""MEDLINE text, which PubMed saves as .txt or .nbib."""

import re
from collections.abc import Iterator

from hypocast.literature.drafts import Draft
from hypocast.literature.formats.authors import author_name
from hypocast.literature.formats.tagged import TaggedRecord, tagged_records
from hypocast.literature.identifiers import normalise_doi, normalise_pmcid
from hypocast.literature.papers import Paper

# Update of, republished from, corrected and republished from, retracted and republished from.
_EARLIER_VERSIONS = ("UOF", "RPF", "CRF", "RRF")


def is_medline(text: str) -> bool:
    return bool(re.search(r"^ *PMID- *\d+\s*\n *[A-Z]{2,4} *- ", text, re.MULTILINE))


def read_medline(text: str, origin: str) -> Iterator[Paper]:
    for record in tagged_records(text, opening=("PMID", "OWN", "DP", "TI")):
        yield _paper(record, Draft(f"{origin}, line {record.line}"))


def _paper(record: TaggedRecord, draft: Draft) -> Paper:
    draft.identify(pmid=record.one("PMID"))
    dois = (each for each in record.all("AID") + record.all("LID") if each.endswith("[doi]"))
    draft.doi = normalise_doi(next(dois, None))
    draft.pmcid = normalise_pmcid(record.one("PMC"))
    draft.title = record.one("TI", "BTI", "TT")
    draft.abstract = " ".join(record.all("AB"))
    people = record.all("FAU") or [author_name(name) for name in record.all("AU")]
    draft.authors = people + record.all("CN")
    draft.journal = record.one("TA", "JT", "BTI")
    draft.publication_types = record.all("PT")
    draft.issue = draft.period(record.one("CTDT", "DP"))
    draft.electronic = draft.period(record.one("DEP"))
    draft.entered = draft.period(record.one("CRDT", "EDAT"))
    draft.preprint_links = [link for tag in _EARLIER_VERSIONS for link in record.all(tag)]
    draft.retracted = bool(record.all("RIN"))
    # Reference managers write this format too, and drop the links that PubMed gave.
    draft.from_pubmed = bool(draft.pmid and record.all("STAT"))
    return draft.paper()
