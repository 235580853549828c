"""Real exports, compared with Biopython's reading where it has one."""

import csv
import io
import re
from datetime import date

import pytest
from Bio import Entrez, Medline

from hypocast.literature.preprint_links import read_link
from hypocast.literature.saved_papers import read_saved_papers
from tests.support.shared_data import SHARED_DATA, needs_shared_data

pytestmark = needs_shared_data

EXPORTS = SHARED_DATA / "pubmed-exports"
# Biopython carries this DTD, and reads no document without one.
HEAD = (
    '<?xml version="1.0"?><!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" '
    '"pubmed_250101.dtd">'
)
RECORD = re.compile(r"<(Pubmed(?:Book)?Article)\b.*?</\1>", re.DOTALL)
TAG = re.compile(r"</?(?:i|b|u|sub|sup|none|mml:\w+|m[a-z]+)(?: [^<>]*)?/?>")


def letters(text):
    """Biopython keeps tags, and the spaces that lay out a formula."""
    return "".join(TAG.sub("", text).split())


def biopython_reading(path):
    records = "".join(found[0] for found in RECORD.finditer(path.read_text("utf-8")))
    document = f"{HEAD}<PubmedArticleSet>{records}</PubmedArticleSet>"
    parsed = Entrez.read(io.BytesIO(document.encode()), validate=False)
    for each in parsed["PubmedArticle"]:
        citation = each["MedlineCitation"]
        yield summary(citation["PMID"], citation["Article"], each["PubmedData"])
    for each in parsed["PubmedBookArticle"]:
        yield summary(each["BookDocument"]["PMID"], each["BookDocument"], each["PubmedBookData"])


def summary(pmid, content, data):
    ids = {each.attributes["EIdType"]: str(each) for each in content.get("ELocationID", [])}
    listed = [*content.get("ArticleIdList", []), *data["ArticleIdList"]]
    ids |= {each.attributes["IdType"]: str(each) for each in listed}
    title = content.get("ArticleTitle") or content.get("VernacularTitle")
    abstract = ""
    for part in content.get("Abstract", {}).get("AbstractText", []):
        label = part.attributes.get("Label", "UNLABELLED")
        abstract += f"{label}: {part}" if part and label != "UNLABELLED" else part
    return (
        str(pmid),
        ids.get("doi", "").lower() or None,
        ids.get("pmc"),
        letters(title or content["Book"]["BookTitle"]),
        letters(abstract),
    )


def test_all_187_xml_records_agree_with_biopython():
    count = 0
    for path in sorted((SHARED_DATA / "pubmed-xml").rglob("*.xml")):
        papers = list(read_saved_papers(path))
        ours = [
            (p.pmid, p.doi, p.pmcid, "".join(p.title.split()), "".join(p.abstract.split()))
            for p in papers
        ]
        assert sorted(ours) == sorted(biopython_reading(path)), path.name
        assert all(paper.first_public and not paper.problem for paper in papers), path.name
        count += len(papers)
    assert count == 187


@pytest.mark.parametrize(
    ("pmid", "first_public", "preprint"),
    [
        ("36156117", date(2022, 9, 26), date(2022, 6, 29)),
        ("39345789", date(2024, 9, 27), date(2023, 3, 21)),
    ],
)
def test_the_earliest_evidence_dates_a_paper_and_its_preprint(pmid, first_public, preprint):
    [paper] = read_saved_papers(SHARED_DATA / "pubmed-xml" / "metapub" / f"{pmid}.xml")
    assert paper.first_public == first_public
    assert [read_link(link).earliest for link in paper.preprint_links] == [preprint]


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("asreview_medline_text_misnamed.ris", 50),
        ("biopython_pubmed_result1.txt", 1),
        ("biopython_pubmed_result2.txt", 4),
        ("biopython_pubmed_result3.txt", 1),
        ("pubmed-srws-psgad-set.nbib", 10),
    ],
)
def test_medline_text_agrees_with_biopython(name, count):
    papers = list(read_saved_papers(EXPORTS / name))
    with (EXPORTS / name).open(encoding="utf-8-sig") as file:
        theirs = [
            (r["PMID"], letters(r["TI"]), letters(r.get("AB", ""))) for r in Medline.parse(file)
        ]
    assert [(p.pmid, letters(p.title), letters(p.abstract)) for p in papers] == theirs
    assert sum(bool(paper.first_public and not paper.problem) for paper in papers) == count


def test_pubmeds_csv_agrees_with_medline_text_of_the_same_search():
    rows = list(read_saved_papers(EXPORTS / "asreview_pubmed_export.csv"))
    full = {p.pmid: p for p in read_saved_papers(EXPORTS / "asreview_medline_text_misnamed.ris")}
    assert len(rows) == 10
    for row in rows:
        same = full[row.pmid]
        assert (row.doi, row.title.rstrip("."), row.abstract) == (
            same.doi,
            same.title.rstrip("."),
            "",
        )
        assert row.first_public == same.first_public


def test_ris_from_a_reference_manager():
    papers = list(read_saved_papers(EXPORTS / "citesource_pubmed_46.ris"))
    assert len({paper.paper_id for paper in papers}) == 46
    assert sum(paper.doi is not None for paper in papers) == 45
    assert all(p.title and p.abstract and p.first_public and not p.problem for p in papers)
    assert papers[0].first_public == date(2023, 1, 9)


def test_preprints_are_dated_by_their_first_version():
    path = SHARED_DATA / "aging-preprints.csv"
    papers = list(read_saved_papers(path))
    with path.open(encoding="utf-8", newline="") as file:
        listed = [(row["doi"], row["date"]) for row in csv.DictReader(file)]
    assert [(paper.doi, str(paper.published)) for paper in papers] == listed
    assert sum(bool(paper.abstract and not paper.problem) for paper in papers) == 317
    assert (papers[0].first_public, papers[0].published) == (date(2023, 2, 28), date(2025, 11, 22))
