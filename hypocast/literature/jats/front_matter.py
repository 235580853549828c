"""An article's own record: its ids, title, authors and dates."""

from itertools import takewhile

from hypocast.files.dates import Period
from hypocast.literature.citations import publication_period
from hypocast.literature.drafts import Draft
from hypocast.literature.identifiers import is_preprint_doi, normalise_doi, normalise_pmcid
from hypocast.literature.jats.passages import paragraphs
from hypocast.literature.markup import Element, element_text
from hypocast.literature.papers import Paper

_HREF = "{http://www.w3.org/1999/xlink}href"
_PUBLICATION_TYPES = {
    "research-article": "Journal Article",
    "brief-report": "Journal Article",
    "article": "Journal Article",
    "review-article": "Review",
    "systematic-review": "Systematic Review",
    "correction": "Published Erratum",
    "retraction": "Retraction of Publication",
    "editorial": "Editorial",
    "article-commentary": "Comment",
    "letter": "Letter",
    "news": "News",
    "preprint": "Preprint",
}
_NOT_PUBLIC = ("receiv", "accept", "submit", "rev-", "review-", "created", "sent", "license")
_ISSUE = {"collection", "ppub", "print", "issue", "cover"}
_PUBLIC_EVENTS = ("pub", "preprint", "online", "posted")


def read_front_matter(article: Element, origin: str) -> Paper:
    draft = Draft(origin)
    meta = article.find("front/article-meta")
    if meta is None:
        return draft.paper()
    draft.identify(pmid=_id(meta, "pmid"), doi=_id(meta, "doi"))
    draft.pmcid = normalise_pmcid(_id(meta, "pmcid") or _id(meta, "pmc"))
    draft.title = element_text(meta.find("title-group/article-title"), without=("xref", "fn"))
    draft.abstract = _abstract(meta)
    draft.authors = [
        _author(each)
        for each in meta.iterfind("contrib-group/contrib")
        if each.get("contrib-type", "author") == "author"
    ]
    draft.journal = _journal(article)
    kind = article.get("article-type", "")
    draft.publication_types = [_PUBLICATION_TYPES.get(kind, kind)]
    _read_dates(meta, draft)
    _read_related(meta, draft)
    return draft.paper()


def _id(meta: Element, kind: str) -> str:
    """eLife lists the DOI of this version beside the DOI of the work."""
    ids = meta.findall(f"article-id[@pub-id-type='{kind}']")
    return element_text(
        min(ids, key=lambda id_: id_.get("specific-use") == "version", default=None)
    )


def _abstract(meta: Element) -> str:
    """Digests, teasers and graphical abstracts say what they are; the abstract itself does not."""
    abstracts = meta.iterfind("abstract")
    found = min(abstracts, key=lambda each: "abstract-type" in each.attrib, default=None)
    return "" if found is None else " ".join(paragraphs(found, skipping=("title",)))


def _author(contributor: Element) -> str:
    if (group := contributor.find("collab")) is not None:
        return element_text(group, without=("contrib-group", "xref"))
    parts = (element_text(contributor.find(f".//{part}")) for part in ("surname", "given-names"))
    return ", ".join(filter(None, parts)) or element_text(contributor.find("string-name"))


def _journal(article: Element) -> str:
    paths = (
        "journal-id[@journal-id-type='iso-abbrev']",
        "journal-id[@journal-id-type='nlm-ta']",
        "/journal-title",
    )
    names = (element_text(article.find(f"front/journal-meta/{path}")) for path in paths)
    return next(filter(None, names), "")


def _read_dates(meta: Element, draft: Draft) -> None:
    """A preprint's date in the article's history counts; received and accepted do not."""
    history = [*meta.iterfind("history/date"), *meta.iterfind("pub-history//date")]
    public = [each for each in history if any(word in _kind(each) for word in _PUBLIC_EVENTS)]
    for element in (*meta.iterfind("pub-date"), *meta.iterfind("pub-history//pub-date"), *public):
        kind = _kind(element)
        if any(word in kind for word in _NOT_PUBLIC):
            continue
        if _ISSUE & set(kind.split()):
            draft.issue = _earlier(draft.issue, _period(element, draft))
        else:
            draft.electronic = _earlier(draft.electronic, _period(element, draft))


def _kind(element: Element) -> str:
    names = ("pub-type", "date-type", "publication-format")
    return " ".join(element.get(name, "") for name in names).lower()


def _period(element: Element, draft: Draft) -> Period | None:
    year, month, day = (element_text(element.find(part)) for part in ("year", "month", "day"))
    if not year:
        return draft.period(element.get("iso-8601-date") or element_text(element))
    # Some publishers write 0 for a part that they do not know.
    return draft.period(" ".join(takewhile(lambda part: part.strip("0"), (year, month, day))))


def _earlier(one: Period | None, other: Period | None) -> Period | None:
    if one and other and other.contains(one):
        return one
    return publication_period(one, other)


def _read_related(meta: Element, draft: Draft) -> None:
    for link in (*meta.iterfind("related-article"), *meta.iterfind("pub-history//self-uri")):
        kind = link.get("related-article-type") or link.get("content-type", "")
        doi = normalise_doi(link.get(_HREF)) or normalise_doi(element_text(link))
        if doi and doi != draft.doi and (kind == "preprint" or is_preprint_doi(doi)):
            draft.preprint_links.append(f"doi: {doi}")
        draft.retracted |= kind == "retraction-forward"
