from datetime import date
from pathlib import Path

import pytest

from hypocast.errors import InputError
from hypocast.literature.jats import Passage, fit, read_full_text, read_full_texts
from tests.support.shared_data import SHARED_DATA, needs_shared_data

ARTICLE = (Path(__file__).parent / "saved" / "article.xml").read_text("utf-8").partition("?>")[2]


def read(text=ARTICLE):
    return read_full_text(text.encode(), "article.xml")


def with_meta(markup):
    return read(ARTICLE.replace("</article-meta>", f"{markup}</article-meta>")).paper


def test_results_and_captions_and_nothing_else():
    assert read().passages == (
        Passage("results", "Results", "We studied two ages. Both were bred in house."),
        Passage(
            "results",
            "Results > Repair slows",
            "Repair fell (P<0.001) without p53 [4].\nA graft of 10^5 cells restored it.",
        ),
        Passage("caption", "Figure 1", "Callus volume.\nMeans of eight mice."),
        Passage("caption", "Figure S1", "Body mass."),
        Passage("caption", "Figure 2", "Graft survival."),
    )


def test_the_papers_record():
    paper = read().paper
    assert (paper.paper_id, paper.doi, paper.pmcid) == ("90000001", "10.5555/aging.1", "PMC9000001")
    assert (paper.title, paper.abstract) == (
        "Loss of Bmp2 slows repair",
        "Repair fell in aged mice.",
    )
    assert (paper.authors, paper.journal) == (("Müller, Anna",), "Invented Aging")
    assert (paper.first_public, paper.problem) == (date(2026, 8, 15), None)
    assert not paper.from_pubmed


@pytest.mark.parametrize(
    ("markup", "first_public"),
    [
        ('<pub-date pub-type="ppub"><month>7</month><year>2026</year></pub-date>', "2026-07-01"),
        ("<pub-date><day>0</day><month>Aug</month><year>2026</year></pub-date>", "2026-08-15"),
        (
            '<history><date date-type="accepted" iso-8601-date="2026-02-03"/></history>',
            "2026-08-15",
        ),
        (
            '<pub-history><event><date date-type="preprint" iso-8601-date="2026-02-03"/></event>'
            "</pub-history>",
            "2026-02-03",
        ),
        (
            '<pub-history><event><date date-type="reviewed-preprint" iso-8601-date="2026-04-05"/>'
            "</event></pub-history>",
            "2026-04-05",
        ),
    ],
)
def test_the_first_public_date(markup, first_public):
    assert str(with_meta(markup).first_public) == first_public


def test_a_linked_preprint_and_a_retraction():
    paper = with_meta(
        '<related-article related-article-type="preprint" xlink:href="10.1101/123456v2"/>'
        '<related-article related-article-type="retraction-forward" xlink:href="10.5555/r"/>'
    )
    assert (paper.preprint_links, paper.retracted) == (("doi: 10.1101/123456",), True)


@pytest.mark.parametrize(
    ("title", "found"),
    [
        ("3. RESULTS", True),
        ("2 | Results", True),
        ("Results and discussion", True),
        ("Main text", False),
        ("Expected results", False),
        ("Results of earlier work", False),
    ],
)
def test_headings_of_results(title, found):
    assert read(ARTICLE.replace(">Results<", f">{title}<")).has_results is found


def test_places_are_distinct():
    places = [each.place for each in read(ARTICLE.replace("Figure 2", "Figure 1")).passages]
    assert places[2:] == ["Figure 1", "Figure S1", "Figure 1 (2)"]


def test_an_article_that_is_not_open_has_a_record_and_no_passages():
    closed = read(ARTICLE.partition("<body>")[0] + "</article>")
    assert (closed.paper.pmid, closed.passages) == ("90000001", ())
    assert fit(closed, 10) == closed


def test_an_article_in_a_harvesters_wrapping():
    spaced = ARTICLE.replace("<article ", '<article xmlns="urn:jats" ', 1)
    assert read(f'<OAI-PMH xmlns="urn:oai"><metadata>{spaced}</metadata></OAI-PMH>') == read()


def test_no_article_of_a_set_is_dropped_silently():
    both = f"<pmc-articleset>{ARTICLE}{ARTICLE}</pmc-articleset>"
    assert len(read_full_texts(both.encode(), "set.xml")) == 2
    with pytest.raises(InputError, match="holds 2 articles"):
        read(both)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ARTICLE[:900], "not well formed"),
        ("", "not well formed"),
        ("<html><article>Sign in</article></html>", "no JATS article"),
        ("<pmc-articleset><error>Not available</error></pmc-articleset>", "Not available"),
    ],
    ids=["cut off", "empty", "web page", "error"],
)
def test_what_is_no_article_is_refused_by_name(text, cause):
    with pytest.raises(InputError, match=f"article.xml.*{cause}"):
        read(text)


def test_supplementary_figures_are_cut_first():
    whole = read()
    assert fit(whole, len(whole.text)) == whole
    assert fit(whole, len(whole.text) - 1).cut == ("Figure S1",)


def test_a_section_that_is_too_long_alone_ends_at_a_sentence():
    fitted = fit(read(), 40)
    assert fitted.text == "[Results]\nWe studied two ages."
    assert fitted.cut[0] == "Results (its end)"


def test_at_every_limit_the_text_fits_and_each_loss_is_reported():
    whole = read()
    for limit in range(len(whole.text)):
        fitted = fit(whole, limit)
        assert len(fitted.text) <= limit
        assert len(set(whole.passages) - set(fitted.passages)) == len(fitted.cut) > 0


@needs_shared_data
def test_real_articles():
    # The figures of each article, those in authors' responses aside.
    figures = [4, 8, 5, 20, 15, 13, 8, 7, 12, 0, 19, 10, 15, 34, 12, 2, 6, 4]
    paths = sorted((SHARED_DATA / "jats").iterdir())
    texts = [each for path in paths for each in read_full_texts(path.read_bytes(), path.name)]
    assert [sum(p.kind == "caption" for p in each.passages) for each in texts] == figures
    # One has only a "Main text", and the other is a registered report.
    assert [each.paper.origin for each in texts if not each.has_results] == [
        "elife03504.xml",
        "elife04105.xml",
    ]
    for each in texts:
        assert each.paper.doi
        assert each.paper.abstract
        assert (each.paper.published_precision, each.paper.problem) == ("day", None)
        assert not any(word in each.text for word in ("DOI:", "Author response", "the reviewers"))
