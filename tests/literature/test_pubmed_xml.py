import io
from datetime import date

import pytest

from hypocast.errors import InputError
from hypocast.files.opening import MEGABYTE
from hypocast.literature.formats import xml_records
from hypocast.literature.pubmed_xml import read_pubmed_xml


def record(pmid=1, title="A title", issue="<Year>2005</Year>", article="", links="", data=""):
    return f"""<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>
    <Journal><JournalIssue><PubDate>{issue}</PubDate></JournalIssue></Journal>
    <ArticleTitle>{title}</ArticleTitle>{article}</Article>
    <CommentsCorrectionsList>{links}</CommentsCorrectionsList></MedlineCitation>
    <PubmedData>{data}</PubmedData></PubmedArticle>"""


def day(text):
    names = ("Year", "Month", "Day")
    return "".join(f"<{n}>{part}</{n}>" for n, part in zip(names, text.split(), strict=False))


def document(*records):
    return f"<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>"


def read(text):
    return list(read_pubmed_xml(io.BytesIO(text.encode()), "saved.xml"))


@pytest.mark.parametrize(
    ("issue", "electronic", "first_public", "precision"),
    [
        (day("2005 Sep"), "2005 05 31", "2005-05-31", "day"),
        (day("2005 May"), "2005 05 31", "2005-05-31", "day"),
        (day("2005 Apr"), "2005 05 31", "2005-04-01", "month"),
        (day("2017 08"), "", "2017-08-01", "month"),
        (day("2017 Aug"), "", "2017-08-01", "month"),
        ("<MedlineDate>Summer 2017</MedlineDate>", "", "2017-01-01", "year"),
    ],
)
def test_the_earliest_whole_date_counts(issue, electronic, first_public, precision):
    online = f"<ArticleDate>{day(electronic)}</ArticleDate>" if electronic else ""
    [paper] = read(record(issue=issue, article=online))
    assert (str(paper.first_public), paper.published_precision) == (first_public, precision)


def test_entering_pubmed_is_public_but_being_accepted_is_not():
    history = "".join(
        f'<PubMedPubDate PubStatus="{status}">{day(when)}</PubMedPubDate>'
        for status, when in [("accepted", "2022 1 5"), ("entrez", "2022 9 26")]
    )
    [paper] = read(record(issue=day("2023 Jan 13"), data=f"<History>{history}</History>"))
    assert (paper.first_public, paper.published) == (date(2022, 9, 26), date(2023, 1, 13))


@pytest.mark.parametrize("own", ["10.5555/own", None])
def test_ids_of_references_are_not_the_papers_own(own):
    def ids(pmid, doi):
        named = f'<ArticleId IdType="doi">{doi}</ArticleId>' if doi else ""
        return (
            f'<ArticleIdList><ArticleId IdType="pubmed">{pmid}</ArticleId>{named}</ArticleIdList>'
        )

    cited = f"<ReferenceList><Reference>{ids(2, '10.5555/cited')}</Reference></ReferenceList>"
    [paper] = read(record(data=cited + ids(1, own)))
    assert (paper.pmid, paper.doi) == ("1", own)


def test_preprint_links_and_retractions_are_kept():
    links = "".join(
        f'<CommentsCorrections RefType="{kind}"><RefSource>{kind}.</RefSource><PMID>7</PMID>'
        "</CommentsCorrections>"
        for kind in ("UpdateOf", "CommentIn", "RetractionIn")
    )
    [paper] = read(record(links=links))
    assert (paper.preprint_links, paper.retracted) == (("UpdateOf. PMID: 7",), True)


@pytest.mark.parametrize(
    "bad",
    [
        record(2, title="P<0.05 & more"),
        record(2, issue=day("2005 Feb 31")),
        record(2).removesuffix("</PubmedArticle>"),
    ],
    ids=["ill-formed", "no such day", "never closed"],
)
def test_one_bad_record_does_not_lose_the_rest(bad):
    papers = read(document(record(1), bad, record(3)))
    assert [(p.pmid, bool(p.problem)) for p in papers] == [("1", False), ("2", True), ("3", False)]


@pytest.mark.parametrize("lost", [len("</PubmedArticleSet>"), 60])
def test_a_cut_off_file_says_so(lost):
    papers = read(document(record(1), record(2))[:-lost])
    assert papers[0].problem is None
    assert "cut off" in papers[-1].problem


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<eFetchResult><ERROR>Backend failed</ERROR></eFetchResult>", "Backend failed"),
        ('{"version": "6.9"}', "not PubMed XML"),
        ("", "not PubMed XML"),
    ],
)
def test_an_error_is_never_read_as_no_records(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_an_empty_set_is_pubmeds_answer_that_there_are_no_records():
    assert read(document()) == []


@pytest.mark.parametrize("chunk", [19, 64, 257])
def test_records_do_not_depend_on_where_the_stream_is_cut(monkeypatch, chunk):
    text = document(record(1, "Müller"), f"<!-- {record(2)} -->", record(3))
    monkeypatch.setattr(xml_records, "_CHUNK", chunk)
    assert [(paper.pmid, paper.title) for paper in read(text)] == [
        ("1", "Müller"),
        ("3", "A title"),
    ]


def test_the_first_record_comes_before_the_file_is_read():
    stream = io.BytesIO(document(record() * 10_000).encode())
    next(read_pubmed_xml(stream, "saved.xml"))
    assert stream.tell() < len(stream.getvalue()) / 5


def test_an_endless_record_is_refused(monkeypatch):
    monkeypatch.setattr(xml_records, "RECORD_LIMIT", MEGABYTE)
    with pytest.raises(InputError, match="too large"):
        read(record(title="a" * 2 * MEGABYTE))
