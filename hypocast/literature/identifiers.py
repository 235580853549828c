"""PMIDs, PMCIDs and DOIs in one spelling, and what a DOI itself tells."""

import html
import re
import unicodedata
from contextlib import suppress
from datetime import date
from urllib.parse import unquote

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}(?:\.\d+)*/[^\s\"]+")
_CLOSERS = {")": "(", "]": "[", ">": "<", "}": "{"}
# 10.1101 also covers Cold Spring Harbor's journals, whose suffixes begin with letters.
_OPENRXIV = re.compile(r"10\.64898/[\d.]*\d|10\.1101/(?:\d{4}\.\d\d\.\d\d\.\d+|\d{6,8})")
_OPENRXIV_PAGE = re.compile(r"(?:v\d+)?(?:[./+][a-z].*)?")
_PREPRINT_SERVERS = {
    "bioRxiv and medRxiv": r"10\.64898/|10\.1101/(?:\d{4}\.\d\d\.\d\d\.\d+|\d{6,8})$",
    "Research Square": r"10\.21203/",
    "arXiv": r"10\.48550/",
    "Preprints.org": r"10\.20944/",
    "ChemRxiv": r"10\.26434/",
    "SSRN": r"10\.2139/",
    "Authorea and ESS Open Archive": r"10\.22541/|10\.1002/essoar",
    "OSF's servers": r"10\.\d+/osf\.io/",
    "TechRxiv": r"10\.36227/",
    "EcoEvoRxiv": r"10\.32942/",
    "Qeios": r"10\.32388/",
    "PeerJ Preprints": r"10\.7287/peerj\.preprints",
    "JMIR Preprints": r"10\.2196/preprints",
    "SciELO Preprints": r"10\.1590/scielopreprints",
}
_PREPRINT = re.compile("|".join(_PREPRINT_SERVERS.values()))
_VERSION = re.compile(r"(?:[./_-]|(?<=\d))v\d+$")
_DATED = (
    re.compile(r"10\.(?:1101|64898)/(\d{4})\.(\d\d)\.(\d\d)\."),
    re.compile(r"10\.20944/preprints(\d{4})(\d\d)\."),
    re.compile(r"10\.48550/arxiv\.(\d\d)(\d\d)\."),
)
_PMID_PREFIX = re.compile(
    r"^(?:(?:pmid|pubmed(?: ?id)?|medline)\s*[:#]?\s*"
    r"|\S*(?:pubmed\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/(?:m/)?pubmed)/)"
)


def normalise_doi(text: str | None) -> str | None:
    """The DOI in a text or a link: lower case, and without a preprint's version.

    A journal's DOI may end in "v2" by chance, so only those of preprint servers lose it.
    """
    written = html.unescape(text or "")
    if "://" in written:
        written = re.sub(r"(://[^\s?#]*)\S*", r"\1", written)
    found = _DOI.search(unquote(written).lower())
    if not found:
        return None
    doi = _without_closing_punctuation(found[0])
    posting = _OPENRXIV.match(doi)
    if posting and _OPENRXIV_PAGE.fullmatch(doi, posting.end()):
        return posting[0]
    if "/" not in doi:
        return None
    return _VERSION.sub("", doi) if _PREPRINT.match(doi) else doi


def is_preprint_doi(doi: str) -> bool:
    return bool(_PREPRINT.match(normalise_doi(doi) or ""))


def date_in_doi(doi: str) -> date | None:
    """The first day on which a preprint could have been posted, if its DOI holds a date."""
    for pattern in _DATED:
        if found := pattern.match(normalise_doi(doi) or ""):
            year, month, day = (*map(int, found.groups()), 1)[:3]
            with suppress(ValueError):
                return date(year + 2000 if year < 100 else year, month, day)
    return None


def normalise_pmid(text: str | None) -> str | None:
    """The PMID in a cell or a link, also after a spreadsheet has treated it as a number."""
    written = unicodedata.normalize("NFKC", text or "").strip().lower().lstrip("'")
    written = _PMID_PREFIX.sub("", written)
    written = re.sub(r"(?:/?[?#].*|/|[.,]0{0,2})$", "", written)
    if re.fullmatch(r"\d{1,3}([,.'’\s])\d{3}(?:\1\d{3})?", written):
        written = re.sub(r"\D", "", written)
    scientific = re.fullmatch(r"(\d)[.,](\d+)e\+?(\d\d?)", written)
    if scientific and len(scientific[2]) == int(scientific[3]):  # Else digits were rounded away.
        written = scientific[1] + scientific[2]
    found = re.fullmatch(r"0*([1-9][0-9]{0,8})", written)
    return found[1] if found else None


def normalise_pmcid(text: str | None) -> str | None:
    found = re.fullmatch(r"(?:PMC)?(\d+)(?:\.\d+)?", (text or "").strip().upper())
    return f"PMC{found[1]}" if found else None


def _without_closing_punctuation(doi: str) -> str:
    """Brackets may belong to a DOI, so only one that was never opened is dropped."""
    while True:
        last = doi[-1]
        unopened = last in _CLOSERS and doi.count(last) > doi.count(_CLOSERS[last])
        if last not in ".,;:'/" and not unopened:
            return doi
        doi = doi[:-1]
