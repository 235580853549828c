"""An article's results sections and figure captions.

Reviewers' letters and authors' responses are sub-articles, beside the body, and are never read.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace

from hypocast.literature.jats.full_text import Passage
from hypocast.literature.markup import Element, element_text

_RESULTS_TITLE = re.compile(
    r"(?:[\dIVX]+[.)\s|]+)*(?:(?:main|experimental|methods? and|experiments? and) )?"
    r"(?:results?|findings)(?:$|\s*[:.&/,]| and\b)",
    re.IGNORECASE,
)
_OTHER_TITLE = re.compile(r"method|abstract|summary|review|response", re.IGNORECASE)
_NOT_PROSE = frozenset(
    """fig fig-group table-wrap table-wrap-group supplementary-material media graphic object-id
    label sec-meta ref-list fn fn-group""".split()  # noqa: SIM905
)
_OWN_DOI = re.compile(r"(?:^|\s)DOI:\s*\S+$")
_EXPONENT = re.compile(r"[-−–+]?\d+(?:\.\d+)?")


def read_passages(article: Element) -> tuple[Passage, ...]:
    parts = [
        part for part in article if part.tag in ("body", "back", "floats-group", "floats-wrap")
    ]
    for part in parts:
        _keep_numbers_apart(part)
    results = [
        passage
        for body in article.iterfind("body")
        for section in _results_sections(body)
        for passage in _section_passages(section, _title(section) or "Results")
    ]
    figures = [figure for part in parts for figure in part.iter("fig")]
    captions = [_caption(figure, number) for number, figure in enumerate(figures, 1)]
    return _with_distinct_places([each for each in (*results, *captions) if each.text])


def paragraphs(element: Element, *, skipping: Collection[str] = ()) -> Iterator[str]:
    """The prose of each child, without the figures and tables that are set inside it."""
    for child in element:
        # An entity that was not expanded is a child too, but has no name.
        if isinstance(child.tag, str) and child.tag not in _NOT_PROSE and child.tag not in skipping:
            text = _OWN_DOI.sub("", element_text(child, without=_NOT_PROSE))
            if text:
                yield text


def _results_sections(parent: Element) -> Iterator[Element]:
    """Short formats nest Results under a heading such as "Main text"."""
    for section in parent.iterfind("sec"):
        kind, title = section.get("sec-type", ""), _title(section)
        if "results" in re.split(r"[\W_]+", kind.lower()) or _RESULTS_TITLE.match(title):
            yield section
        elif not _OTHER_TITLE.search(f"{kind} {title}"):
            yield from _results_sections(section)


def _section_passages(section: Element, place: str) -> Iterator[Passage]:
    yield Passage("results", place, "\n".join(paragraphs(section, skipping=("title", "sec"))))
    for inner in section.iterfind("sec"):
        title = _title(inner)
        yield from _section_passages(inner, f"{place} > {title}" if title else place)


def _title(section: Element) -> str:
    return element_text(section.find("title"))


def _caption(figure: Element, number: int) -> Passage:
    label = element_text(figure.find("label")).rstrip(".:| ")
    if label.isdecimal():
        label = f"Figure {label}"
    text = "\n".join(line for caption in figure.iterfind("caption") for line in paragraphs(caption))
    return Passage("caption", label or f"Unlabelled figure {number}", text)


def _keep_numbers_apart(part: Element) -> None:
    """Without its superscript, 10^5 would read as 105, and p53 with citation 4 as p534."""
    for raised in part.iter("sup"):
        previous, parent = raised.getprevious(), raised.getparent()
        assert parent is not None
        if parent.tag == "xref":
            continue
        before = (parent.text if previous is None else previous.tail) or ""
        if raised.find("xref[@ref-type='bibr']") is not None:
            _bracket(raised)
        elif before[-1:].isdigit() and _EXPONENT.fullmatch(element_text(raised)):
            raised.text = f"^{raised.text or ''}"
    for citation in part.iterfind(".//xref[@ref-type='bibr'][sup]"):
        _bracket(citation)


def _bracket(citation: Element) -> None:
    citation.text, citation.tail = f" [{citation.text or ''}", f"]{citation.tail or ''}"


def _with_distinct_places(passages: list[Passage]) -> tuple[Passage, ...]:
    seen: Counter[str] = Counter()
    distinct = []
    for passage in passages:
        place = passage.place
        while seen[place]:
            seen[passage.place] += 1
            place = f"{passage.place} ({seen[passage.place]})"
        seen[place] += 1
        distinct.append(replace(passage, place=place))
    return tuple(distinct)
