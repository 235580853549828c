"""Whether a paper may count as prospective evidence. Doubt counts against it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from hypocast.cohort.clearance import clearance
from hypocast.follow_up.tables import Entry, Standing
from hypocast.leakage.phrases import words
from hypocast.literature.papers import Paper
from hypocast.literature.preprints.checks import PreprintCheck
from hypocast.literature.preprints.names import people
from hypocast.settings.cohorts import CohortSettings
from hypocast.settings.literature import LiteratureSettings

_NO_OWN_RESULTS = {
    "review", "systematic review", "scoping review", "meta-analysis", "network meta-analysis",
    "editorial", "comment", "news", "published erratum", "retraction of publication",
    "retraction notice", "expression of concern",
}  # fmt: skip

Bar = tuple[Literal["source_paper", "review", "retracted"], str]


@dataclass(frozen=True)
class Footing:
    """The columns of `evidence` that come from the literature services."""

    standing: Standing
    detail: str
    first_public: date | None
    earlier_versions: tuple[str, ...]
    source_authors: bool


def bar(entry: Entry, paper: Paper) -> Bar | None:
    """What the record alone shows against the paper."""
    same_title = bool(words(paper.title)) and words(paper.title) == words(entry.source_title)
    if same_title or {paper.pmid, paper.doi} & set(entry.source_ids):
        return "source_paper", "The task was written from it."
    if paper.retracted:
        return "retracted", "Its record says that it was retracted."
    for kind in paper.publication_types:
        if kind.lower() in _NO_OWN_RESULTS:
            return "review", f"Its publication type is {kind}."
    return None


def footing(
    entry: Entry, paper: Paper, checks: Sequence[PreprintCheck], literature: LiteratureSettings
) -> Footing:
    cleared = clearance(paper, checks, CohortSettings(boundary=entry.registered_on), literature)
    first = cleared.first_public
    standing: Standing
    if barred := bar(entry, paper):
        standing, detail = barred
    elif sources := [check.source for check in checks if check.retracted]:
        standing, detail = "retracted", f"Retracted, according to {', '.join(sources)}."
    elif cleared.reason == "unsure_match":
        standing, detail = "date_unknown", cleared.detail.removesuffix(" If not, `overrule`.")
    elif first and first <= entry.registered_on:
        early = f" {cleared.detail}" if cleared.reason == "early_preprint" else ""
        standing, detail = "before_registration", f"Public by {first}.{early}"
    elif first is None or cleared.state != "clear":
        standing, detail = "date_unknown", cleared.detail if first else "Its record has no date."
    elif first > entry.period_end:
        standing, detail = "after_period", f"The period ended on {entry.period_end}."
    else:
        standing, detail = "prospective", cleared.detail.replace("the boundary", "registration")
    versions = {v.match_id for check in checks for v in check.found if v.certainty != "unsure"}
    source = people(entry.source_authors)
    shared = any(author.may_be(other) for author in people(paper.authors) for other in source)
    return Footing(standing, detail, first, tuple(sorted(versions)), shared)
