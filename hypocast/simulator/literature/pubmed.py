"""E-utilities: search and fetch in PubMed, and full text from PubMed Central."""

from collections.abc import Mapping
from datetime import date, timedelta

from lxml import etree
from lxml.builder import E

from hypocast.simulator.literature.articles import Article
from hypocast.simulator.literature.jats import article_xml
from hypocast.simulator.literature.library import Library
from hypocast.simulator.literature.pubmed_search import DATES, Search, period
from hypocast.simulator.literature.replies import json_reply, not_found, xml_reply
from hypocast.simulator.messages import Response

_CAP = 9_999
_LONGEST_DELAY_OF_ENTRY = timedelta(2)


def answer(library: Library, path: str, query: Mapping[str, str], today: date) -> Response:
    if path == "esearch.fcgi":
        return json_reply(
            {"header": {"type": "esearch"}, "esearchresult": _search(library, query, today)}
        )
    if path != "efetch.fcgi":
        return not_found()
    ids = query.get("id", "").upper().replace("PMC", "").split(",")
    articles = list(filter(None, (library.by_pmid(each.strip(), today) for each in ids)))
    if query.get("db") == "pmc":
        return xml_reply(
            E("pmc-articleset", *(article_xml(each) for each in articles if each.pmcid))
        )
    return xml_reply(E.PubmedArticleSet(*(_record(article, today) for article in articles)))


def _search(library: Library, query: Mapping[str, str], today: date) -> dict[str, object]:
    start, size = int(query.get("retstart", 0)), int(query.get("retmax", 20))
    if start >= _CAP:
        return {"ERROR": f"Search Backend failed: 'retstart' cannot be larger than {_CAP - 1}."}
    if not query.get("term", "").strip():
        return {"ERROR": "Empty term and query_key - nothing todo"}
    first, last = date.min, today
    if "mindate" in query and "maxdate" in query:
        first, last = period(query["mindate"]).first, min(period(query["maxdate"]).last, today)
    dated = DATES[query.get("datetype", "edat")]
    search = Search(query["term"], today)
    # An added article's dates may lie any distance apart.
    nearby = (*library.entered(first, last + _LONGEST_DELAY_OF_ENTRY), *library.added())
    found = {
        article.pmid
        for article in nearby
        if article.indexed <= today and first <= dated(article) <= last and search.matches(article)
    }
    ids = sorted(found, reverse=True)[start : min(start + size, _CAP)]
    errors = {"phrasesnotfound": [], "fieldsnotfound": search.unknown_fields}
    return {
        "count": str(len(found)),
        "retmax": str(len(ids)),
        "retstart": str(start),
        "idlist": ids,
        "querytranslation": query["term"],
        **({"errorlist": errors} if search.unknown_fields else {}),
    }


def _record(article: Article, today: date) -> etree._Element:
    names = (author.partition(", ") for author in article.authors)
    ids = {"pubmed": article.pmid, "doi": article.doi, "pmc": article.pmcid}
    return E.PubmedArticle(
        E.MedlineCitation(
            E.PMID({"Version": "1"}, article.pmid),
            E.Article(
                E.Journal(
                    E.JournalIssue(E.PubDate(*_day(article.published)[:2])),
                    E.Title(article.journal),
                    E.ISOAbbreviation(article.journal),
                ),
                E.ArticleTitle(f"{article.title}."),
                E.Abstract(E.AbstractText(article.abstract)),
                E.AuthorList(
                    *(E.Author(E.LastName(last), E.ForeName(fore)) for last, _, fore in names)
                ),
                E.PublicationTypeList(*map(E.PublicationType, article.types(today))),
                E.ArticleDate({"DateType": "Electronic"}, *_day(article.published)),
            ),
            E.CommentsCorrectionsList(*_links(article, today)),
        ),
        E.PubmedData(
            E.History(E.PubMedPubDate({"PubStatus": "entrez"}, *_day(article.entered))),
            E.ArticleIdList(*(E.ArticleId({"IdType": kind}, id) for kind, id in ids.items() if id)),
        ),
    )


def _links(article: Article, today: date) -> list[etree._Element]:
    cited = {}
    if posting := article.posting_seen_by("pubmed", today):
        cited["UpdateOf"] = f"Preprint. {posting.days[-1]:%Y %b %d}. doi: {posting.newest_doi}."
    if article.is_retracted(today):
        cited["RetractionIn"] = f"{article.journal}. {article.retracted_on:%Y %b %d}."
    return [
        E.CommentsCorrections({"RefType": kind}, E.RefSource(text)) for kind, text in cited.items()
    ]


def _day(day: date) -> list[etree._Element]:
    return [E.Year(str(day.year)), E.Month(f"{day:%m}"), E.Day(f"{day:%d}")]
