"""OpenAlex: a work with its locations, and the search in which every word must match."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date

from hypocast.simulator.literature.articles import Article, Posting, words
from hypocast.simulator.literature.library import Library
from hypocast.simulator.literature.replies import json_reply, not_found
from hypocast.simulator.messages import Response

Item = dict[str, object]

_SERVERS = {"biorxiv": "bioRxiv", "medrxiv": "medRxiv", "research_square": "Research Square"}


def answer(library: Library, path: str, query: Mapping[str, str], today: date) -> Response:
    if path == "works":
        return _search(library, query, today)
    scheme, _, name = path.removeprefix("works/").partition(":")
    article = library.by_pmid(name, today) if scheme == "pmid" else library.by_doi(name, today)
    return json_reply(_article(article, today)) if article else not_found()


def _search(library: Library, query: Mapping[str, str], today: date) -> Response:
    text = query.get("search", "")
    if {"?", "*"} & set(text):
        return json_reply({"error": "Invalid query parameters error."}, 400)
    holders = [set(library.postings_with(word, today)) for word in words(text)]
    found = set.intersection(*holders) if holders else set()

    def rank(posting: Posting) -> tuple[int, str]:
        return -sum(map(posting.searchable_text.count, words(text))), posting.doi

    ranked = sorted((each for each in found if each.is_seen_by("openalex_search", today)), key=rank)
    size = int(query.get("per_page", 25))
    meta = {"count": len(ranked), "page": 1, "per_page": size}
    return json_reply({"meta": meta, "results": [_posting(each) for each in ranked[:size]]})


def _article(article: Article, today: date) -> Item:
    posting = article.posting_seen_by("openalex_locations", today)
    journal = _location(article.doi, article.journal, "publishedVersion")
    return {
        **_work(article.doi, article.title, article.abstract, article, article.published),
        "id": f"https://openalex.org/W{article.pmid}",
        "type": "article",
        "is_retracted": article.is_retracted(today),
        "locations": [journal, _server(posting)] if posting else [journal],
    }


def _posting(posting: Posting) -> Item:
    article = posting.article
    return {
        **_work(posting.newest_doi, posting.title, posting.abstract, article, posting.days[-1]),
        "id": f"https://openalex.org/W{article.pmid}1",
        "type": "preprint",
        "is_retracted": False,
        "locations": [_server(posting)],
    }


def _work(doi: str, title: str, abstract: str, article: Article, day: date) -> Item:
    places = defaultdict(list)
    for place, word in enumerate(abstract.split()):
        places[word].append(place)
    names = (" ".join(reversed(author.split(", "))) for author in article.authors)
    return {
        "doi": f"https://doi.org/{doi}",
        "title": title,
        "publication_date": day.isoformat(),
        "authorships": [{"author": {"display_name": name}} for name in names],
        "abstract_inverted_index": places,
    }


def _server(posting: Posting) -> Item:
    return _location(posting.newest_doi, _SERVERS[posting.preprint.server], "submittedVersion")


def _location(doi: str, source: str, version: str) -> Item:
    address = f"https://doi.org/{doi}"
    return {"landing_page_url": address, "source": {"display_name": source}, "version": version}
