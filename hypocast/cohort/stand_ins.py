"""Papers of the usual size, with which `plan` counts calls before the literature is searched."""

from collections.abc import Iterable
from datetime import date, timedelta

from hypocast.literature.papers import Paper
from hypocast.literature.preprints.checks import PreprintCheck
from hypocast.models.asking import filler
from hypocast.settings.cohorts import CohortSettings
from hypocast.settings.literature import LiteratureSettings


def stand_in_papers(
    name: str, cohort: CohortSettings, literature: LiteratureSettings
) -> list[Paper]:
    day = cohort.window.end if cohort.window else (cohort.boundary or date.min) + timedelta(days=1)
    return [
        Paper(
            paper_id=f"{name}-{number}",
            title=f"Paper {number} to come",
            abstract=filler(name, number, words=max(200, literature.min_abstract_chars // 8)),
            published=day,
            entered=day,
            first_public=day,
        )
        for number in range(round(cohort.tasks_wanted * literature.reserve))
    ]


def stand_in_checks(papers: Iterable[Paper], literature: LiteratureSettings) -> list[PreprintCheck]:
    return [
        PreprintCheck(paper_id=paper.paper_id, source=source, status="none")
        for paper in papers
        for source in literature.preprint_sources
    ]
