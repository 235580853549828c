from datetime import date

import pytest

from hypocast.literature.identifiers import is_preprint_doi, normalise_doi, normalise_pmid
from hypocast.literature.markup import plain_text
from hypocast.literature.preprint_links import PreprintLink, read_link


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("https://doi.org/10.5555/ABC.1?from=mail", "10.5555/abc.1"),
        ("(doi: 10.5555/a(1)2).", "10.5555/a(1)2"),
        ("10.5555%2Fabc", "10.5555/abc"),
        ("10.1101/2026.01.02.123456v2", "10.1101/2026.01.02.123456"),
        ("10.64898/2026.01.02.123456v2.full.pdf", "10.64898/2026.01.02.123456"),
        ("10.21203/rs.3.rs-18/v1", "10.21203/rs.3.rs-18"),
        ("10.5555/journal.8v2", "10.5555/journal.8v2"),
        ("10.5555/", None),
        ("pending", None),
    ],
)
def test_dois_have_one_spelling(text, doi):
    assert normalise_doi(text) == doi


@pytest.mark.parametrize(
    ("doi", "expected"),
    [
        ("10.64898/2026.01.02.123456", True),
        ("10.1101/123456", True),
        ("10.48550/arXiv.2601.00001", True),
        ("10.1101/gr.254557.119", False),
        ("10.1038/s43587-026-00001-1", False),
    ],
)
def test_preprints_are_told_from_journal_articles(doi, expected):
    assert is_preprint_doi(doi) is expected


@pytest.mark.parametrize(
    "text",
    [
        "PMID: 90000001",
        "90000001.0",
        "90,000,001",
        "9.0000001E+07",
        "９０００００01",
        "https://pubmed.ncbi.nlm.nih.gov/90000001/",
    ],
)
def test_pmids_survive_spreadsheets_and_links(text):
    assert normalise_pmid(text) == "90000001"


@pytest.mark.parametrize("text", ["9.00E+07", "PMC9000001", "0", "12.5"])
def test_no_pmid_is_made_up(text):
    assert normalise_pmid(text) is None


def test_a_link_to_a_later_version_is_dated_by_its_doi():
    link = read_link("medRxiv. 2026 Apr 05:2026.03.21.26. doi: 10.1101/2026.03.21.26. PMID: 9")
    assert link == PreprintLink("10.1101/2026.03.21.26", "9", date(2026, 3, 21))


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("Loss of <i>Bmp2</i> slows repair", "Loss of Bmp2 slows repair"),
        ("fell (P<0.001) in <i>aged</i> mice", "fell (P<0.001) in aged mice"),
        ("Apoe<tm1Unc> if a<b and c>d", "Apoe<tm1Unc> if a<b and c>d"),
        ("<jats:p>One.</jats:p><jats:p>TNF&amp;alpha;</jats:p>", "One. TNFα"),
    ],
)
def test_every_word_survives_markup(marked, plain):
    assert plain_text(marked) == plain
