"""Papers as rows of a table: PubMed's CSV, other databases' exports, or a person's own."""

from collections.abc import Iterator, Sequence

from hypocast.errors import InputError
from hypocast.files.dates import Period
from hypocast.files.grids import Grid
from hypocast.files.headers import MissingColumns, find_header
from hypocast.files.tabular import Line, Sheet
from hypocast.files.values import is_missing
from hypocast.literature.citations import citation_dates, publication_period
from hypocast.literature.drafts import Draft
from hypocast.literature.formats.authors import split_authors
from hypocast.literature.identifiers import normalise_doi, normalise_pmcid, normalise_pmid
from hypocast.literature.markup import plain_text
from hypocast.literature.papers import Paper

PAPER_COLUMNS: dict[str, Sequence[str]] = {
    "pmid": ("pubmed id", "pmids", "pubmed", "medline pmid"),
    "doi": ("dois", "doi link", "doi url"),
    "pmcid": ("pmc", "pmc id"),
    "url": ("link",),
    "title": ("article title", "paper title", "document title", "название", "заголовок"),
    "abstract": ("abstract note", "abstract text", "summary", "аннотация"),
    "authors": ("author", "author names", "author full names", "авторы"),
    "journal": ("journal/book", "source title", "publication title", "журнал"),
    "publication_types": ("publication type", "document type", "article type"),
    "citation": (),
    "date": ("publication date", "published", "pub date", "date published", "public date", "дата"),
    "year": ("publication year", "pub year", "год"),
    "electronic": ("electronic date", "epub date", "online date", "early access date", "posted"),
    "first_public": ("first public date", "first publication date", "preprint date"),
    "entered": ("create date", "entry date", "entrez date"),
    "retracted": ("is retracted",),
}


def find_paper_table(grids: Sequence[Grid]) -> Sheet | None:
    """The table, if some header names a column by which a paper can be known."""
    headers = []
    for field in ("pmid", "doi", "title", "abstract", "url"):
        try:
            headers.append(find_header(grids, PAPER_COLUMNS, [field]))
        except MissingColumns:
            continue
    return Sheet(max(headers, key=lambda each: len(each.positions))) if headers else None


def read_paper_table(sheet: Sheet) -> Iterator[Paper]:
    for line in sheet:
        draft = Draft(line.where)
        if line.damage:
            draft.problems.append(line.damage)
        else:
            _read_content(line, draft)
            _read_dates(line, draft)
        yield draft.paper()


def _read_content(line: Line, draft: Draft) -> None:
    draft.identify(pmid=line.text("pmid"), doi=line.text("doi"))
    draft.pmid = draft.pmid or normalise_pmid(line.text("url"))
    draft.doi = draft.doi or normalise_doi(line.text("url")) or normalise_doi(line.text("citation"))
    draft.pmcid = normalise_pmcid(line.text("pmcid"))
    draft.title = _prose(line, "title")
    draft.abstract = _prose(line, "abstract")
    draft.journal = _prose(line, "journal")
    draft.authors = split_authors(_prose(line, "authors", line_end=";"))
    kinds = _prose(line, "publication_types", line_end=";")
    draft.publication_types = [kind.strip() for kind in kinds.split(";")]
    try:
        draft.retracted = bool(line.yes_no("retracted"))
    except InputError:
        draft.problems.append(f"retracted {line.text('retracted')!r} is neither yes nor no")


def _read_dates(line: Line, draft: Draft) -> None:
    def period(field: str) -> Period | None:
        text = line.text(field)
        if field == "date" and _lacks_year(text):  # Web of Science: "SEP 15", beside the year.
            text = f"{line.text('year')} {text}"
        return draft.period(text, line.sheet.day_order(field)) if text else None

    cited = citation_dates(line.text("citation"))
    draft.issue = publication_period(period("year"), period("date") or cited.issue)
    online = (period("electronic"), period("first_public"), cited.electronic)
    draft.electronic = min(filter(None, online), default=None)
    draft.entered = period("entered")


def _lacks_year(text: str) -> bool:
    return text[:1].isalpha() and sum(map(str.isdigit, text)) <= 2 and not is_missing(text)


def _prose(line: Line, field: str, line_end: str = " ") -> str:
    text = line.text(field)
    if is_missing(text) or text.casefold() == "[no abstract available]":
        return ""
    return plain_text(text.replace("\n", line_end))
