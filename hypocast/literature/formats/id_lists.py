"""Bare lists of PMIDs and DOIs, typed or pasted, one or several to a line."""

import re
from collections.abc import Iterable

from hypocast.files.lists import without_bullet
from hypocast.literature.drafts import Draft
from hypocast.literature.identifiers import normalise_doi, normalise_pmid
from hypocast.literature.papers import Paper

_COMMENT = re.compile(r"(?:^|\s)#.*")
_LABEL = re.compile(r"\b(?:pmid|doi)s?\b(?!\.org)\s*:?", re.IGNORECASE)
# Commas and semicolons occur inside old DOIs, so they part only before something like an id.
_SEPARATOR = re.compile(r"[,;]*\s+[,;\s]*|[,;]+(?=10\.\d{4}|http|\d+(?:[,;\s]|$)|$)")


def read_id_list(lines: Iterable[str], origin: str) -> list[Paper] | None:
    """A paper for each id and each line that is not one; None if this is no list of ids."""
    papers: list[Paper] = []
    for number, line in enumerate(lines, 1):
        text = without_bullet(_COMMENT.sub("", line))
        found = _papers_in(text, f"{origin}, line {number}")
        is_heading = not papers and not re.search(r"\d{5}|10\.\d", text)
        if not (is_heading and any(paper.problem for paper in found)):
            papers += found
    known = sum(paper.problem is None for paper in papers)
    return papers if known and known * 2 >= len(papers) else None


def _papers_in(text: str, origin: str) -> list[Paper]:
    bare = re.sub(r"[\"']", "", _LABEL.sub(" ", text)).strip()
    tokens = [bare] if normalise_pmid(bare) else list(filter(None, _SEPARATOR.split(bare)))
    drafts = [Draft(origin, normalise_pmid(token), normalise_doi(token)) for token in tokens]
    if all(draft.pmid or draft.doi for draft in drafts):
        return [draft.paper() for draft in drafts]
    # Among words a number may be a year or a page, so only ids that show themselves count.
    labelled = re.search(r"PMID:? *(\d+)", text)
    draft = Draft(origin, labelled[1] if labelled else None, normalise_doi(text))
    if not (draft.pmid or draft.doi):
        draft.problems.append(f"{text[:80]!r} is not a PMID or a DOI")
    return [draft.paper()]
