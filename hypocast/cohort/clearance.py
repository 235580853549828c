"""What the preprint checks, taken together, say about a paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from hypocast.literature.identifiers import normalise_doi
from hypocast.literature.papers import Paper
from hypocast.literature.preprints.checks import PreprintCheck
from hypocast.literature.preprints.versions import Version, match_id, one_each
from hypocast.literature.preprints.ways import linked_works
from hypocast.literature.services.works import earliest
from hypocast.settings.cohorts import CohortSettings
from hypocast.settings.literature import LiteratureSettings

State = Literal["clear", "excluded", "unknown", "unchecked"]


@dataclass(frozen=True)
class Clearance:
    state: State
    reason: str
    """A short code; empty for a paper that is clear or unchecked."""
    detail: str
    first_public: date | None
    """The earliest day on which the paper, or anything that may be a version of it, was public."""
    provisional: bool


def clearance(
    paper: Paper,
    checks: Sequence[PreprintCheck],
    cohort: CohortSettings,
    literature: LiteratureSettings,
) -> Clearance:
    """`checks` are this paper's. Evidence from any source counts; silence only from all."""
    versions = _versions(paper, checks, cohort)
    state, reason, detail = _against(checks, versions, cohort.boundary or date.min) or _progress(
        checks, versions, literature
    )
    return Clearance(
        state,
        reason,
        detail,
        first_public=earliest(paper.first_public, *(version.posted for version in versions)),
        provisional=state == "clear" and any(check.provisional for check in checks),
    )


def _versions(
    paper: Paper, checks: Sequence[PreprintCheck], cohort: CohortSettings
) -> list[Version]:
    # The record's own links count even if PubMed is not asked. If it is, it dates the bare ones.
    traced = any(check.source == "pubmed" for check in checks)
    cited = [
        Version(match_id(work), "linked", work.posted)
        for work in linked_works(paper)
        if work.posted or not traced
    ]
    found = [version for check in checks for version in check.found]
    overruled = {
        _spelling(match)
        for name, overruling in cohort.overrule.items()
        if _spelling(name) in (paper.paper_id.lower(), paper.doi)
        for match in overruling.matches
    }
    return [
        version
        for version in one_each([*cited, *found])
        if _is_certain(version) or _spelling(version.match_id) not in overruled
    ]


def _spelling(name: str) -> str:
    return normalise_doi(name) or name.strip().lower()


def _is_certain(version: Version) -> bool:
    return version.certainty != "unsure" and version.posted is not None


def _against(
    checks: Sequence[PreprintCheck], versions: Sequence[Version], boundary: date
) -> tuple[State, str, str] | None:
    early = [version for version in versions if version.may_be_public_by(boundary)]
    if first := next(filter(_is_certain, early), None):
        detail = f"{first.match_id} was posted on {first.posted} ({_finders(first, checks)})."
        return "excluded", "early_preprint", detail
    if sources := [check.source for check in checks if check.retracted]:
        return "excluded", "retracted", f"Retracted, according to {', '.join(sources)}."
    if early:
        listed = "; ".join(
            f"{each.match_id} ({each.posted or 'undated'}, {_finders(each, checks)})"
            for each in early
        )
        return "excluded", "unsure_match", f"May be an early version: {listed}. If not, `overrule`."
    return None


def _finders(version: Version, checks: Sequence[PreprintCheck]) -> str:
    sources = [
        check.source
        for check in checks
        if any(each.match_id == version.match_id for each in check.found)
    ]
    return f"found by {', '.join(sources)}" if sources else "cited in the paper's record"


def _progress(
    checks: Sequence[PreprintCheck], versions: Sequence[Version], literature: LiteratureSettings
) -> tuple[State, str, str]:
    required = literature.preprint_sources
    if required and not checks:
        return "unchecked", "", "Not checked for earlier versions."
    by_source = {check.source: check for check in checks}
    silent = [
        f"{source}: {by_source[source].evidence if source in by_source else 'not asked.'}"
        for source in required
        if source not in by_source or not by_source[source].finished
    ]
    if silent:
        return "unknown", "check_unfinished", " ".join(silent)
    if versions:
        first = versions[0]
        return "clear", "", f"{first.match_id} was posted on {first.posted}, after the boundary."
    if not required:
        return "clear", "", "The study requires no search for earlier versions."
    return "clear", "", f"No earlier version in {', '.join(required)}."
