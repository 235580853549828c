"""A paper's record, wherever it was read from."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated

from hypocast.files.dates import Precision
from hypocast.storage.schema import Table


@dataclass(frozen=True, kw_only=True)
class Paper:
    """One record found by the search or read from a saved file."""

    paper_id: Annotated[str, "The PMID, else the DOI, else an id made from the content."]
    pmid: Annotated[str | None, "PubMed's id."] = None
    doi: Annotated[str | None, "In lower case, without a version suffix."] = None
    pmcid: Annotated[str | None, "PubMed Central's id."] = None
    title: Annotated[str, "Plain text."] = ""
    abstract: Annotated[str, "Plain text; empty when the record has none."] = ""
    authors: Annotated[tuple[str, ...], "Each as 'Surname, Given names', or a group's name."] = ()
    journal: Annotated[str, "The journal's abbreviation or name."] = ""
    publication_types: Annotated[tuple[str, ...], "As PubMed names them."] = ()
    published: Annotated[date | None, "The earlier of the electronic and the issue date."] = None
    published_precision: Annotated[
        Precision, "How exactly `published` was given; a month or a year stands as its first day."
    ] = "day"
    entered: Annotated[date | None, "The day the record entered PubMed."] = None
    first_public: Annotated[
        date | None, "The earliest day this record shows the paper public, linked preprints aside."
    ] = None
    preprint_links: Annotated[
        tuple[str, ...], "PubMed's citations of earlier versions, each with its PMID if given."
    ] = ()
    from_pubmed: Annotated[bool, "Whether the record is PubMed's own, so its links are known."] = (
        False
    )
    retracted: Annotated[bool, "Whether the record says that the paper was retracted."] = False
    origin: Annotated[str, "The search, or the file and position, that gave the record."] = ""
    problem: Annotated[str | None, "Why the record could not be read in full."] = None


PUBMED_CANDIDATES = Table("pubmed_candidates", Paper, key=("paper_id",))
