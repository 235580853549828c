"""Search queries in which outside text is only ever words to look for."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from hypocast.settings.literature import LiteratureSettings

_WORD = re.compile(r"[^\W_]+")
_OPERATOR = re.compile(r"\b(?:AND|OR|NOT)\b")
_NOT_IN_PHRASE = re.compile(r"[^\w.'/-]+")


def plain_words(text: str) -> str:
    """Lower case and no punctuation, which leaves no operator, wildcard or separator."""
    return " ".join(_WORD.findall(text.lower()))


def phrase(text: str) -> str:
    """The text's words in quotation marks; empty if it has none."""
    words = _NOT_IN_PHRASE.sub(" ", text).strip()
    # PubMed drops the quotation marks of a phrase that it cannot find.
    words = _OPERATOR.sub(lambda operator: operator[0].lower(), words)
    return f'"{words}"' if _WORD.search(words) else ""


def pubmed_term(text: str, tag: str = "tiab") -> str:
    """A phrase in one PubMed field; empty if the text has no words."""
    quoted = phrase(text)
    return quoted and f"{quoted}[{tag}]"


def quoted_doi(doi: str) -> str:
    # Brackets and semicolons belong to some DOIs and are inert between quotation marks.
    return '"' + re.sub(r'["\\*?\[\]\s]', " ", doi) + '"'


def in_path(doi: str) -> str:
    """A DOI as the end of an address. Its slashes stay, unless `..` would lead elsewhere."""
    return quote(doi, safe="" if {".", ".."} & set(doi.split("/")) else "/")


def any_of(terms: Iterable[str]) -> str:
    """Terms made by this module, of which one must match. Empty ones are left out."""
    joined = " OR ".join(dict.fromkeys(filter(None, terms)))
    return joined and f"({joined})"


def all_of(terms: Iterable[str]) -> str:
    """Terms made by this module, all of which must match. Empty ones are left out."""
    return " AND ".join(dict.fromkeys(filter(None, terms)))


def field_query(literature: LiteratureSettings) -> str:
    """The PubMed search for a cohort. The study's own `query` is PubMed syntax by design."""
    topic = literature.query.strip()
    journals = any_of(pubmed_term(journal, "ta") for journal in literature.journals)
    return all_of([topic and f"({topic})", journals, pubmed_term("Journal Article", "pt")])
