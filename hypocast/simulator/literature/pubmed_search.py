"""PubMed's search language, over the invented articles."""

import re
from collections.abc import Callable
from datetime import date

from hypocast.files.dates import Period
from hypocast.simulator.literature.articles import Article, indexed_name, searchable
from hypocast.simulator.literature.boolean import Test, compile_query

DATES: dict[str, Callable[[Article], date]] = {
    "edat": lambda article: article.entered,
    "crdt": lambda article: article.indexed,
    "pdat": lambda article: article.published,
    "dp": lambda article: article.published,
}

_BARE = r'(?!(?:AND|OR|NOT)\b)[^\s()"\[\]]+'
_DAY = r'"?[\d/]+"?'
_TERM = (
    rf"(?P<since>{_DAY})(?:\[\w+\])?\s*:\s*(?P<until>{_DAY})\[(?P<dates>{'|'.join(DATES)})\]"
    rf'|(?P<text>"[^"]*"|{_BARE}(?:(?: {_BARE})+(?=\[))?)\s*(?:\[(?P<tag>[^\]]*)\])?'
)
_TAGS = {
    "tiab": ("tiab", "title/abstract", "tw", "text word", "all", "all fields"),
    "ti": ("ti", "title"),
    "ab": ("ab", "abstract"),
    "au": ("au", "author"),
    "ta": ("ta", "journal"),
    "pt": ("pt", "publication type"),
    "mh": ("mh", "mesh", "mesh terms", "majr"),
    "doi": ("doi", "aid", "lid"),
    "pmid": ("pmid", "uid"),
    **{name: (name,) for name in DATES},
}
_FIELDS = {spelling: field for field, spellings in _TAGS.items() for spelling in spellings}


def period(written: str) -> Period:
    """`2026/08/01`, `2026/08` or `2026`."""
    return Period.of(*map(int, written.strip('"').split("/")))


class Search:
    def __init__(self, query: str, today: date) -> None:
        self._today = today
        self.unknown_fields: list[str] = []
        self.matches = compile_query(query, _TERM, self._term)

    def _term(self, term: re.Match[str]) -> Test[Article]:
        if term["dates"]:
            return _between(term["dates"], term["since"], term["until"])
        text, tag = term["text"].strip('"').lower(), (term["tag"] or "all").lower()
        field = _FIELDS.get(tag.partition(":")[0])
        if field is None:
            self.unknown_fields.append(tag)
        if field in DATES:
            return _between(field, text, text)
        if exact := self._whole_values(field):
            return lambda article: any(text == value.lower() for value in exact(article))
        wanted = searchable(text).rstrip() if text.endswith("*") else searchable(text)
        match field:
            case "ti":
                return lambda article: wanted in article.searchable_text.partition("|")[0]
            case "ab":
                return lambda article: wanted in article.searchable_text.partition("|")[2]
            case "au":
                return lambda article: wanted in searchable(*map(indexed_name, article.authors))
        return lambda article: wanted in article.searchable_text

    def _whole_values(self, field: str | None) -> Callable[[Article], tuple[str, ...]] | None:
        values: dict[str | None, Callable[[Article], tuple[str, ...]]] = {
            "ta": lambda article: (article.stands_in_for, article.journal),
            "pt": lambda article: article.types(self._today),
            "mh": lambda article: () if article.kind == "added" else ("Aging",),
            "doi": lambda article: (article.doi,),
            "pmid": lambda article: (article.pmid,),
        }
        return values.get(field)


def _between(field: str, since: str, until: str) -> Test[Article]:
    first, last = period(since).first, period(until).last
    return lambda article: first <= DATES[field](article) <= last
