"""What a record alone shows against a paper, and the order in which candidates are taken."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from hypocast.literature.papers import Paper
from hypocast.settings.cohorts import CohortSettings, Window
from hypocast.settings.literature import LiteratureSettings

_NOT_RESEARCH = {
    "review": "review",
    "systematic review": "review",
    "scoping review": "review",
    "published erratum": "erratum",
    "retraction of publication": "erratum",
    "retraction notice": "erratum",
    "expression of concern": "erratum",
}


@dataclass(frozen=True)
class Exclusion:
    reason: str
    """A short code."""
    detail: str


def in_cohort_order(papers: Iterable[Paper]) -> list[Paper]:
    """By the SHA-256 of the id: an order that no one chose, and that new records do not upset."""
    return sorted(papers, key=lambda paper: hashlib.sha256(paper.paper_id.encode()).digest())


def screen(
    paper: Paper, cohort: CohortSettings, literature: LiteratureSettings
) -> Exclusion | None:
    """Why the paper cannot be a task; none if it goes on to the preprint check."""
    if paper.problem:
        return Exclusion("bad_record", f"{paper.origin}: {paper.problem}")
    if paper.retracted:
        return Exclusion("retracted", "Its record says that it was retracted.")
    for kind in paper.publication_types:
        if reason := _NOT_RESEARCH.get(kind.lower()):
            return Exclusion(reason, f"Its publication type is {kind}.")
    if (length := len(paper.abstract)) < max(literature.min_abstract_chars, 1):
        return Exclusion(
            "short_abstract",
            f"Its abstract has {length} characters; {literature.min_abstract_chars} are needed.",
        )
    if not paper.title and set(literature.preprint_sources) - {"pubmed"}:
        return Exclusion("no_title", "Earlier versions cannot be searched for without a title.")
    return _by_date(paper, cohort)


def _by_date(paper: Paper, cohort: CohortSettings) -> Exclusion | None:
    if paper.first_public is None:
        return Exclusion("no_date", "Nothing in its record shows when it became public.")
    if cohort.boundary and paper.first_public <= cohort.boundary:
        return Exclusion(
            "before_boundary",
            f"Public by {paper.first_public}; the boundary is {cohort.boundary}.",
        )
    return _outside(paper, cohort.window) if cohort.window else None


def _outside(paper: Paper, window: Window) -> Exclusion | None:
    appeared = min(filter(None, (paper.published, paper.entered)), default=paper.first_public)
    if appeared and appeared < window.start:
        return Exclusion(
            "before_window", f"Published by {appeared}; the window opens on {window.start}."
        )
    listed = paper.entered or appeared
    if listed and listed > window.end:
        return Exclusion("after_window", f"Dated {listed}; the window closed on {window.end}.")
    return None
