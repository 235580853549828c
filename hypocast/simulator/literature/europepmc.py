"""Europe PMC: articles by id, preprints by author and word, and open full text."""

import re
from collections.abc import Mapping
from datetime import date
from html import escape

from hypocast.simulator.literature.articles import Article, Posting, indexed_name, searchable, words
from hypocast.simulator.literature.boolean import Test, compile_query
from hypocast.simulator.literature.jats import article_xml
from hypocast.simulator.literature.library import Library
from hypocast.simulator.literature.replies import json_reply, not_found, xml_reply
from hypocast.simulator.messages import Response

Item = dict[str, object]

_TERM = r'(?:(?P<field>[A-Z_]+):)?(?P<text>"[^"]*"|[^\s()"]+)'


def answer(library: Library, path: str, query: Mapping[str, str], today: date) -> Response:
    if path == "search":
        return json_reply(_search(library, query, today))
    asked = re.fullmatch(r"PMC(\d+)/fullTextXML", path)
    article = library.by_pmid(asked[1], today) if asked else None
    return xml_reply(article_xml(article)) if article and article.is_open else not_found()


def _search(library: Library, query: Mapping[str, str], today: date) -> Item:
    text = query.get("query", "")
    if not text.strip():
        return {"errCode": 404, "errMsg": "No search criteria provided."}
    if by_id := re.match(r'EXT_ID:(\d+)|DOI:"([^"]*)"', text):
        article = library.by_pmid(by_id[1], today) if by_id[1] else library.by_doi(by_id[2], today)
        items = [_article(article)] if article else []
    else:
        items = [_posting(posting, today) for posting in _postings(library, text, today)]
    start = int(query.get("cursorMark", "*").replace("*", "0"))
    end = start + int(query.get("pageSize", 25))
    more = {"nextCursorMark": str(end)} if end < len(items) else {}
    return {
        "version": "6.9",
        "hitCount": len(items),
        **more,
        "resultList": {"result": items[start:end]},
    }


def _postings(library: Library, query: str, today: date) -> list[Posting]:
    matches = compile_query(query, _TERM, _term)
    terms = (term["text"] for term in re.finditer(_TERM, query) if term["field"] != "SRC")
    leads = {word for text in terms for word in words(text)[:1] if text not in ("AND", "OR", "NOT")}
    found = {each for word in leads for each in library.postings_with(word, today)}
    seen = (each for each in found if each.is_seen_by("europepmc_authors", today))
    return sorted(filter(matches, seen), key=lambda posting: posting.doi)


def _term(term: re.Match[str]) -> Test[Posting]:
    wanted = searchable(term["text"])
    if term["field"] == "SRC":
        return lambda _: term["text"] == "PPR"
    if term["field"] == "AUTH":
        return lambda posting: wanted in searchable(*map(indexed_name, posting.article.authors))
    return lambda posting: wanted in posting.searchable_text


def _article(article: Article) -> Item:
    return {
        **_work(article.doi, article.title, article.abstract, article, article.published),
        "id": article.pmid,
        "source": "MED",
        "pmid": article.pmid,
        **({"pmcid": article.pmcid} if article.pmcid else {}),
        "isOpenAccess": "Y" if article.is_open else "N",
    }


def _posting(posting: Posting, today: date) -> Item:
    article = posting.article
    linked = posting.preprint.same_work and posting.is_seen_by("crossref_relations", today)
    links = [{"type": "Preprint of", "source": "MED", "id": article.pmid}] if linked else []
    return {
        **_work(posting.newest_doi, posting.title, posting.abstract, article, posting.days[-1]),
        "id": f"PPR{article.pmid}",
        "source": "PPR",
        "commentCorrectionList": {"commentCorrection": links},
    }


def _work(doi: str, title: str, abstract: str, article: Article, day: date) -> Item:
    return {
        "doi": doi,
        "title": escape(title, quote=False),
        "abstractText": escape(abstract, quote=False),
        "authorList": {"author": [{"fullName": indexed_name(name)} for name in article.authors]},
        "firstPublicationDate": day.isoformat(),
    }
