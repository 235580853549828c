"""Crossref: records, preprint relations, and the ranked search of posted content."""

from collections.abc import Mapping
from datetime import date
from html import escape

from hypocast.simulator.literature.articles import Article, Posting, words
from hypocast.simulator.literature.library import Library
from hypocast.simulator.literature.replies import json_reply, not_found
from hypocast.simulator.messages import Response

Item = dict[str, object]


def answer(library: Library, path: str, query: Mapping[str, str], today: date) -> Response:
    if path == "works":
        items = _listed(library, query, today)
        page = {"total-results": len(items), "items": items[: int(query.get("rows", 20))]}
        return json_reply({"status": "ok", "message-type": "work-list", "message": page})
    doi = path.removeprefix("works/").lower()
    if article := library.by_doi(doi, today):
        item = _article(article, today)
    elif (posting := library.posting(doi, today)) and doi in posting.registrations:
        item = _posting(posting, doi, today)
    else:
        return not_found()
    return json_reply({"status": "ok", "message-type": "work", "message": item})


def _listed(library: Library, query: Mapping[str, str], today: date) -> list[Item]:
    filters = dict(part.partition(":")[::2] for part in query.get("filter", "").split(","))
    if filters.get("relation.type") == "is-preprint-of":
        article = library.by_doi(filters.get("relation.object", ""), today)
        linked = article.posting_seen_by("crossref_relations", today) if article else None
        postings = [linked] if linked else []
    else:
        postings = _ranked(library, query, today)
    return [_posting(each, doi, today) for each in postings for doi in reversed(each.registrations)]


def _ranked(library: Library, query: Mapping[str, str], today: date) -> list[Posting]:
    """Any one word of a query is enough, but each query given must match."""
    topic = set(words(query.get("query.bibliographic", "")))
    names = set(words(query.get("query.author", "")))
    found = {each for word in names or topic for each in library.postings_with(word, today)}

    def rank(posting: Posting) -> tuple[int, str]:
        known = set(words(" ".join((posting.title, *posting.article.authors))))
        return -len(known & (topic | names)), posting.doi

    return sorted((each for each in found if each.is_seen_by("crossref_search", today)), key=rank)


def _article(article: Article, today: date) -> Item:
    posting = article.posting_seen_by("crossref_relations", today)
    # Publishers mirror only some of the links that the preprint servers deposit.
    mirrored = posting if int(article.pmid) % 2 else None
    return {
        **_work(article.doi, article.title, article.abstract, article, article.published),
        "type": "journal-article",
        "container-title": [article.journal],
        "relation": _relation("has-preprint", mirrored.newest_doi) if mirrored else {},
        "updated-by": [{"type": "retraction"}] if article.is_retracted(today) else [],
    }


def _posting(posting: Posting, doi: str, today: date) -> Item:
    day, article = posting.registrations[doi], posting.article
    linked = posting.is_seen_by("crossref_relations", today)
    return {
        **_work(doi, posting.title, posting.abstract, article, day),
        "type": "posted-content",
        "subtype": "preprint",
        "posted": _day(day),
        "relation": _relation("is-preprint-of", article.doi) if linked else {},
    }


def _work(doi: str, title: str, abstract: str, article: Article, day: date) -> Item:
    names = (author.partition(", ") for author in article.authors)
    return {
        "DOI": doi,
        "title": [escape(title, quote=False)],
        "abstract": f"<jats:p>{escape(abstract, quote=False)}</jats:p>",
        "author": [{"given": given, "family": family} for family, _, given in names],
        "issued": _day(day),
        "created": _day(day),
    }


def _relation(kind: str, doi: str) -> Item:
    return {kind: [{"id-type": "doi", "id": doi, "asserted-by": "subject"}]}


def _day(day: date) -> Item:
    return {"date-parts": [[day.year, day.month, day.day]]}
