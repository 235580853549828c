"""An invented article's full text."""

from lxml import etree
from lxml.builder import E

from hypocast.simulator.literature.articles import Article


def article_xml(article: Article) -> etree._Element:
    """A restricted article has no body, as in PubMed Central."""
    day = article.published
    names = (author.partition(", ") for author in article.authors)
    people = (
        E.contrib({"contrib-type": "author"}, E.name(E.surname(surname), E("given-names", given)))
        for surname, _, given in names
    )
    ids = {"pmid": article.pmid, "pmc": article.pmid, "doi": article.doi}
    front = E.front(
        E("journal-meta", E("journal-title-group", E("journal-title", article.journal))),
        E(
            "article-meta",
            *(E("article-id", {"pub-id-type": kind}, value) for kind, value in ids.items()),
            E("title-group", E("article-title", article.title)),
            E("contrib-group", *people),
            E(
                "pub-date",
                {"pub-type": "epub"},
                E.day(str(day.day)),
                E.month(str(day.month)),
                E.year(str(day.year)),
            ),
            E.abstract(E.p(article.abstract)),
        ),
    )
    parts = [front, _body(article)] if article.is_open else [front]
    return E.article({"article-type": "research-article"}, *parts)


def _body(article: Article) -> etree._Element:
    return E.body(
        _section("intro", "Introduction", E.p(article.abstract.partition(". ")[0] + ".")),
        *([_results(article)] if article.full_text == "open" else []),
        _section("discussion", "Discussion", E.p("It is open whether this holds in people.")),
        _section("methods", "Methods", E.p("Animals were assigned to treatments at random.")),
    )


def _results(article: Article) -> etree._Element:
    """Each experiment has two effects in its paragraph and a third in its figure's caption."""
    parts = []
    for number, start in enumerate(range(0, len(article.effects), 3), 1):
        *in_text, in_caption = article.effects[start : start + 3]
        paragraph = E.p(
            "We treated animals for eight weeks and compared them with littermate controls (",
            E.xref({"ref-type": "fig", "rid": f"fig{number}"}, f"Figure {number}"),
            f"). {' '.join(effect.sentence for effect in in_text)}",
        )
        caption = E.caption(
            E.title(f"Outcomes of experiment {number}."),
            E.p(f"{in_caption.sentence} Bars show the mean and its standard error."),
        )
        figure = E.fig({"id": f"fig{number}"}, E.label(f"Figure {number}"), caption)
        parts.append(E.sec(E.title(f"Experiment {number}"), paragraph, figure))
    return _section("results", "Results", *parts)


def _section(kind: str, title: str, *parts: etree._Element) -> etree._Element:
    return E.sec({"sec-type": kind}, E.title(title), *parts)
