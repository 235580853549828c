import csv
import gzip
from dataclasses import replace
from datetime import date
from itertools import permutations
from pathlib import Path

import pytest

from hypocast.errors import InputError
from hypocast.files.spreadsheets import write_xlsx
from hypocast.literature.formats.authors import split_authors
from hypocast.literature.merging import completed, merge_duplicates
from hypocast.literature.papers import Paper
from hypocast.literature.saved_papers import read_saved_papers

SAVED = Path(__file__).parent / "saved"
FORMATS = ["papers.xml", "papers.nbib", "papers.ris", "papers.csv"]
WAYS = {
    "clean": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "blank lines": lambda text: f"\n\n{text}\n\n".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def read(tmp_path):
    def save_and_read(content):
        path = tmp_path / "export.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_saved_papers(path))

    return save_and_read


def assert_is_the_sample(papers):
    assert [(paper.paper_id, paper.doi, str(paper.first_public)) for paper in papers] == [
        ("90000001", "10.5555/aging.1", "2026-08-15"),
        ("90000002", "10.5555/aging.2", "2026-09-03"),
        ("90000003", "10.5555/aging.3", "2026-10-01"),
    ]
    first = papers[0]
    assert first.title == "Loss of Bmp2 slows repair"
    assert first.abstract == 'Repair fell (P<0.001) in aged mice, and "young" serum restored it.'
    assert (first.authors, first.journal) == (("Müller, Anna", "Ito, Ken"), "Aging Cell")
    assert not any(paper.problem for paper in papers)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_papers(read, name, way):
    assert_is_the_sample(read(WAYS[way]((SAVED / name).read_text("utf-8"))))


def test_xlsx(tmp_path):
    header, *rows = csv.reader((SAVED / "papers.csv").read_text("utf-8").splitlines())
    write_xlsx(tmp_path / "papers.xlsx", header, rows)
    assert_is_the_sample(list(read_saved_papers(tmp_path / "papers.xlsx")))


def test_ris_that_passed_through_a_word_processor(read):
    assert_is_the_sample(read((SAVED / "papers.ris").read_text("utf-8").replace("  -", "  –")))


def test_a_russian_spreadsheet(read):
    text = "Статьи;;\n;;\nНазвание;DOI;Дата\nСтарение мышей;10.5555/A;15.08.2026\n"
    [paper] = read(text.encode("cp1251"))
    assert (paper.title, paper.paper_id) == ("Старение мышей", "10.5555/a")
    assert paper.first_public == date(2026, 8, 15)


@pytest.mark.parametrize(
    "text",
    [
        "90000001\n10.5555/aging.2\n",
        "90000001, 10.5555/aging.2",
        "PMID\n90000001\n\nhttps://doi.org/10.5555/AGING.2\n",
        "My papers\n1. PMID: 90000001 # read\n2. doi:10.5555/aging.2.\n",
    ],
)
def test_lists_of_ids(read, text):
    assert [paper.paper_id for paper in read(text)] == ["90000001", "10.5555/aging.2"]


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("papers.csv", "2026-09-03", "2026-09-31"),
        ("papers.csv", "Fasting clears", "Fasting, clears"),
        ("papers.csv", "90000002", "9.00E+07"),
        ("papers.nbib", "20260903", "soon"),
        ("papers.ris", "10.5555/aging.2", "pending"),
    ],
)
def test_one_bad_record_does_not_lose_the_rest(read, name, good, bad):
    papers = read((SAVED / name).read_text("utf-8").replace(good, bad))
    assert [bool(paper.problem) for paper in papers] == [False, True, False]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("pmid,date\n90000001,03/09/2026\n", "row 2: the date '03/09/2026' could be day-first"),
        ("pmid,title\n", "a header but no papers"),
        ("<html><body>Sign in</body></html>", "not PubMed XML"),
        ("Dear colleague,\nthe papers follow.\n", "in no format"),
    ],
)
def test_an_unusable_file_is_refused_by_name(read, text, cause):
    with pytest.raises(InputError, match=f"export.txt.*{cause}"):
        read(text)


@pytest.mark.parametrize(
    "cell", ["Li, K; van Dam, H", "Li K, van Dam H.", "K Li and H van Dam", "Li, K, van Dam, H"]
)
def test_authors_in_one_cell(cell):
    assert split_authors(cell) == ["Li, K", "van Dam, H"]


def test_the_same_papers_in_four_formats_merge_into_three():
    papers = [paper for name in FORMATS for paper in read_saved_papers(SAVED / name)]
    assert_is_the_sample(merge_duplicates(papers))


def test_merging_follows_a_chain_of_ids_in_any_order_and_keeps_every_doubt():
    early, late = date(2026, 3, 1), date(2026, 9, 1)
    records = [
        Paper(paper_id="1", pmid="1", retracted=True),
        Paper(paper_id="10.5555/a", doi="10.5555/a", published=early, first_public=early),
        Paper(paper_id="1", pmid="1", doi="10.5555/a", published=late, first_public=late),
    ]
    for order in permutations(records):
        [paper] = merge_duplicates(order)
        assert (paper.paper_id, paper.first_public, paper.retracted) == ("1", early, True)


def test_a_bare_doi_is_completed_and_keeps_its_origin():
    fetched = next(read_saved_papers(SAVED / "papers.xml"))
    bare = Paper(paper_id=fetched.doi, doi=fetched.doi, origin="ids.txt, line 1")
    assert completed(bare, fetched) == replace(fetched, origin="ids.txt, line 1")
