"""Replies that the real services once gave."""

import gzip
import json
from datetime import date

import pytest

from hypocast.literature.services import biorxiv, crossref, europepmc, openalex, pubmed
from hypocast.literature.services.replies import BadReply
from tests.support.shared_data import SHARED_DATA, needs_shared_data

pytestmark = needs_shared_data

FOLDER = SHARED_DATA / "api-responses"
SEARCHES = {
    "eutils/biocommons_esearch_2024.xml": (5, 5, "1054894"),
    "eutils/biocommons_esearch_2025.xml": (34, 34, "40455089"),
    "eutils/biopython_esearch1.xml": (63, 20, "41282813"),
    "eutils/biopython_esearch2.xml": (42249, 100, "41297076"),
    "eutils/biopython_esearch3.xml": (2651, 6, "11121077"),
    "eutils/biopython_esearch8.xml": (0, 0, None),
    "eutils/fastpaper_pmc_esearch.json": (1894053, 3, "13014283"),
    "eutils/fastpaper_pubmed_esearch.json": (115258, 3, "41884867"),
    "eutils/sulpub_esearch_author.xml": (8, 8, "21134139"),
    "eutils/sulpub_esearch_reldate.xml": (12, 12, "31061748"),
}
FETCHES = {
    "eutils/biocommons_efetch_pubmed.xml": ["1234567"],
    "eutils/sulpub_efetch_empty_set.xml": [],
}
ERRORS = {
    "eutils/biopython_epost2_error.xml": pubmed.read_hits,
    "eutils/biopython_pubmed3_html_instead_of_xml.html": pubmed.read_papers,
    "eutils/sulpub_efetch_error_http200.xml": pubmed.read_papers,
    "crossref/error_400.json": crossref.read_work,
    "crossref/error_bad_cursor.json": crossref.read_missing,
    "openalex/work_404.html": crossref.read_missing,
}
MISSES = ("crossref/work_404.txt", "crossref/work_404_arxiv_doi.txt")
WORKS = {
    "crossref/prereview/biorxiv-family-name-only.json": ("2023-07-06", "Neha"),
    "crossref/prereview/biorxiv-group-author.json": ("2025-04-16", "Many, Gina M."),
    "crossref/prereview/biorxiv.json": ("2025-02-05", "Miles, Sydney L"),
    "crossref/prereview/chemrxiv.json": ("2023-01-18", "Mudrak, Benjamin"),
    "crossref/prereview/csh-press-journal.json": ("2025-02-14", "Lobo, Diana"),
    "crossref/prereview/medrxiv.json": ("2024-05-28", "Deiana, Giovanni"),
    "crossref/prereview/preprintsorg.json": ("2023-03-20", "Halma, Matthew T.J."),
    "crossref/prereview/research-square.json": ("2019-10-09", "Treweek, Shaun"),
    "crossref/prereview/verixiv.json": ("2024-08-29", "Stavrou–Dowd, Zachary Thomas"),
    "crossref/work_biorxiv_is_preprint_of.json": ("2024-04-01", "Herger, Michael"),
    "crossref/work_has_preprint.json": ("2023-03-27", "Wellawatte, Geemi P."),
    "openalex/prereview_biorxiv.json": ("2025-02-05", "Sydney L Miles"),
    "openalex/work_biorxiv.json": ("2016-12-28", "Martin Fenner"),
    "openalex/work_elife_article.json": ("2014-02-11", "Martial Sankar"),
    "openalex/work_journal_article.json": ("2015-04-06", "Sarah E. Beck"),
}
LISTS = {
    "biorxiv/details_biorxiv_interval.json": (100, "10.1101/029900"),
    "biorxiv/details_medrxiv_interval.json": (100, "10.1101/2023.10.21.23297352"),
    "crossref/search_author_query.json": (20, "10.1111/ele.14024"),
    "crossref/search_title_posted_content_hit.json": (1, "10.1101/2024.04.01.587366"),
    "openalex/fastpaper_search.json": (3, "10.1016/j.neucom.2021.03.091"),
    "openalex/search_title_article_and_preprint.json": (2, "10.1038/s42256-024-00832-8"),
    "openalex/search_title_preprint.json": (1, "10.48550/arxiv.2312.07559"),
}
PAGES = {
    "europepmc/fastpaper_search.json": (993768, 3),
    "europepmc/search_cancer.xml": (5059039, 25),
    "europepmc/search_cancer_core.json": (5059039, 25),
    "europepmc/search_lite_1000_with_24_PPR.json.gz": (5059039, 1000),
    "europepmc/search_no_results.json": (0, 0),
}


def body(name):
    data = (FOLDER / name).read_bytes()
    return gzip.decompress(data) if name.endswith(".gz") else data


def work(name):
    return (crossref if name.startswith("crossref") else openalex).read_work(body(name))


def test_no_recorded_reply_is_left_out():
    files = {path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*.*")}
    replies = {name for name in files if not name.endswith(".meta.json")}
    assert replies == {*SEARCHES, *FETCHES, *ERRORS, *MISSES, *WORKS, *LISTS, *PAGES}


@pytest.mark.parametrize("name", SEARCHES)
def test_pubmed_searches(name):
    hits = pubmed.read_hits(body(name))
    assert (hits.count, len(hits.ids), next(iter(hits.ids), None)) == SEARCHES[name]


@pytest.mark.parametrize("name", FETCHES)
def test_pubmed_fetches(name):
    assert [paper.pmid for paper in pubmed.read_papers(body(name))] == FETCHES[name]


@pytest.mark.parametrize("name", ERRORS)
def test_errors_are_no_answers(name):
    with pytest.raises(BadReply):
        ERRORS[name](body(name))


@pytest.mark.parametrize("name", MISSES)
def test_crossrefs_own_not_found_is_an_answer(name):
    assert crossref.read_missing(body(name)) is None


@pytest.mark.parametrize("name", WORKS)
def test_single_works(name):
    read, raw = work(name), json.loads(body(name))
    assert (str(read.posted), read.authors[0]) == WORKS[name]
    assert (raw.get("doi") or raw["message"]["DOI"]).lower().endswith(read.doi)
    assert read.title
    assert "<jats" not in read.abstract


@pytest.mark.parametrize("name", LISTS)
def test_lists_of_works(name):
    service = name.partition("/")[0]
    readers = {
        "biorxiv": biorxiv.read_versions,
        "crossref": crossref.read_works,
        "openalex": openalex.read_works,
    }
    works = readers[service](body(name))
    assert (len(works), works[0].doi) == LISTS[name]
    assert all(each.title and each.posted for each in works)


@pytest.mark.parametrize("name", PAGES)
def test_europe_pmc_pages(name):
    page = europepmc.read_page(body(name))
    assert (page.count, len(page.works)) == PAGES[name]
    assert all(each.work_id and each.posted for each in page.works)


def test_europe_pmc_reads_the_same_in_either_format():
    as_xml, as_json = (
        europepmc.read_page(body(f"europepmc/search_cancer{end}")).works[0]
        for end in (".xml", "_core.json")
    )
    assert as_xml == as_json
    assert (as_xml.authors[0], as_xml.posted) == ("Schoenfeld JD", date(2025, 12, 1))


def test_relations_are_read_in_both_directions():
    article = work("crossref/work_has_preprint.json")
    assert [each.doi for each in article.preprints] == ["10.26434/chemrxiv-2022-qfv02"]
    preprint = work("crossref/work_biorxiv_is_preprint_of.json")
    assert preprint.published_as == ("10.1016/j.xgen.2025.100814",)


def test_words_survive_crossrefs_markup():
    read = work("crossref/prereview/biorxiv-family-name-only.json")
    assert read.title.startswith("Exploring G-quadruplex structure in PRCC-TFE3 fusion")
    assert read.abstract.startswith("The TFE3 fusion")


def test_only_preprint_servers_count_among_locations():
    assert work("openalex/work_elife_article.json").preprints == ()
    assert work("openalex/work_journal_article.json").preprints == ()
    review = openalex.read_works(body("openalex/fastpaper_search.json"))[1]
    assert [each.work_id for each in review.preprints] == ["http://arxiv.org/abs/2111.07624"]


def test_an_inverted_abstract_is_put_in_order():
    text = work("openalex/prereview_biorxiv.json").abstract
    assert text[:60] == work("crossref/prereview/biorxiv.json").abstract[:60]
