"""PubMed's XML, from a saved file or from the service, one record at a time."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from hypocast.errors import InputError
from hypocast.files.dates import Period
from hypocast.literature.drafts import Draft
from hypocast.literature.formats.xml_records import RawRecord, xml_records
from hypocast.literature.identifiers import normalise_doi, normalise_pmcid
from hypocast.literature.markup import Element, element_text, parse_xml_text
from hypocast.literature.papers import Paper
from hypocast.literature.preprint_links import link_text

# A file may declare these prefixes on its outer element, from which records are cut loose.
_WRAPPER = (
    '<record xmlns:mml="http://www.w3.org/1998/Math/MathML" '
    'xmlns:xlink="http://www.w3.org/1999/xlink">{}</record>'
)
_EARLIER_VERSIONS = {
    "UpdateOf",
    "RepublishedFrom",
    "ReprintOf",
    "CorrectedandRepublishedFrom",
    "RetractedandRepublishedFrom",
}
_OWN_PMID = re.compile(r"<(?:MedlineCitation|BookDocument)\b[^<>]*>\s*<PMID\b[^<>]*>\s*(\d+)\s*<")


def read_pubmed_xml(stream: BinaryIO, origin: str) -> Iterator[Paper]:
    """Every article and book. A damaged record, or a cut-off end, is a Paper with a `problem`.

    Raises:
        InputError: The stream is not PubMed XML, or holds PubMed's error message.
    """
    for number, raw in enumerate(xml_records(stream, origin), 1):
        yield _read_record(raw, Draft(f"{origin}, record {number}")).paper()


def _read_record(raw: RawRecord, draft: Draft) -> Draft:
    damage = raw.damage
    if damage is None:
        try:
            return _read(parse_xml_text(_WRAPPER.format(raw.text))[0], draft)
        except InputError as error:
            damage = str(error)
    if pmid := _OWN_PMID.search(raw.text):
        draft.identify(pmid=pmid[1])
    draft.problems.append(damage)
    return draft


def _read(record: Element, draft: Draft) -> Draft:
    """Every path starts at the record, since references and comments carry other papers' ids."""
    draft.identify(pmid=_text(record, "*/PMID", "*/ArticleIdList/ArticleId[@IdType='pubmed']"))
    dois = (
        *record.iterfind("*/ArticleIdList/ArticleId[@IdType='doi']"),
        *record.iterfind("*/Article/ELocationID[@EIdType='doi']"),
    )
    valid = (normalise_doi(doi.text) for doi in dois if doi.get("ValidYN") != "N")
    draft.doi = next(filter(None, valid), None)
    draft.pmcid = normalise_pmcid(_text(record, "*/ArticleIdList/ArticleId[@IdType='pmc']"))
    draft.from_pubmed = draft.pmid is not None
    draft.entered = _history(record, draft, "entrez") or _history(record, draft, "pubmed")
    if (article := record.find("MedlineCitation/Article")) is not None:
        _read_article(record, article, draft)
    elif (book := record.find("BookDocument")) is not None:
        _read_book(book, draft)
    else:
        draft.problems.append("the record holds neither an article nor a book")
    return draft


def _read_article(record: Element, article: Element, draft: Draft) -> None:
    _read_content(article, draft)
    draft.journal = _text(article, "Journal/ISOAbbreviation", "../*/MedlineTA", "Journal/Title")
    draft.publication_types = _texts(article, "PublicationTypeList/PublicationType")
    draft.issue = _date(article.find("Journal/JournalIssue/PubDate"), draft)
    electronic = [_date(each, draft) for each in article.iterfind("ArticleDate")]
    electronic += [_history(record, draft, status) for status in ("aheadofprint", "epublish")]
    draft.electronic = min(filter(None, electronic), default=None)
    for link in record.iterfind("MedlineCitation/CommentsCorrectionsList/CommentsCorrections"):
        if link.get("RefType") in _EARLIER_VERSIONS:
            draft.preprint_links.append(link_text(_text(link, "RefSource"), _text(link, "PMID")))
        draft.retracted |= link.get("RefType") == "RetractionIn"


def _read_book(book: Element, draft: Draft) -> None:
    _read_content(book, draft)
    draft.journal = _text(book, "Book/BookTitle")
    draft.title = draft.title or draft.journal
    draft.authors = draft.authors or [
        _author(each) for each in book.iterfind("Book/AuthorList[@Type='authors']/Author")
    ]
    draft.publication_types = _texts(book, "PublicationType")
    # The year of a book that grows for decades says nothing about one of its chapters.
    contributed = _date(book.find("ContributionDate"), draft)
    draft.issue = contributed or _date(book.find("Book/PubDate"), draft)


def _read_content(element: Element, draft: Draft) -> None:
    draft.title = _text(element, "ArticleTitle", "VernacularTitle")
    draft.abstract = " ".join(
        filter(None, map(_section, element.iterfind("Abstract/AbstractText")))
    )
    draft.authors = [
        _author(author)
        for names in element.iterfind("AuthorList")
        if names.get("Type") != "editors"
        for author in names.iterfind("Author")
        if author.get("ValidYN") != "N"
    ]


def _section(element: Element) -> str:
    label, text = element.get("Label", "").strip(), element_text(element)
    return f"{label}: {text}" if text and label.upper() not in ("", "UNLABELLED") else text


def _author(author: Element) -> str:
    parts = {part.tag: part for part in author}
    surname = element_text(parts.get("LastName", parts.get("CollectiveName")))
    given = element_text(parts.get("ForeName", parts.get("Initials")))
    return f"{surname}, {given}" if given else surname


def _history(record: Element, draft: Draft, status: str) -> Period | None:
    return _date(record.find(f"*/History/PubMedPubDate[@PubStatus='{status}']"), draft)


def _date(element: Element | None, draft: Draft) -> Period | None:
    if element is None:
        return None
    parts = (element.findtext(name) for name in ("MedlineDate", "Year", "Season", "Month", "Day"))
    return draft.period(" ".join(filter(None, parts)))


def _text(element: Element, *paths: str) -> str:
    """The text at the first path that has any."""
    return next(filter(None, (element_text(element.find(path)) for path in paths)), "")


def _texts(element: Element, path: str) -> list[str]:
    return [element_text(each) for each in element.iterfind(path)]
