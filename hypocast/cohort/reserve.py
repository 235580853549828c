"""Checking candidates for preprints until enough are clear. Searches are too scarce for all."""

import asyncio
import math
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date
from itertools import islice

from hypocast.cohort.clearance import clearance
from hypocast.cohort.screening import in_cohort_order, screen
from hypocast.concurrency import finish_all
from hypocast.errors import Outage
from hypocast.literature.papers import Paper
from hypocast.literature.preprints.checks import PreprintCheck, check_paper
from hypocast.literature.services import Services
from hypocast.settings.cohorts import CohortSettings
from hypocast.settings.literature import LiteratureSettings

_PAPERS_AT_ONCE = 16
_STRAY_UNKNOWNS = 2


async def check_reserve(
    services: Services,
    papers: Sequence[Paper],
    cohort: CohortSettings,
    literature: LiteratureSettings,
    *,
    wanted: int,
    always: Collection[str],
    skip: Collection[str],
    today: date,
) -> list[PreprintCheck]:
    """Checks in cohort order, until `literature.reserve` times `wanted` papers are clear.

    Args:
        always: Ids of papers to check wherever they stand: those already admitted.
        skip: Ids and DOIs of papers that the cohort cannot have.

    Raises:
        Outage: Many papers stayed unknown. What was answered is in the ledger for the next run.
    """
    ordered = in_cohort_order(papers)
    barred = {name.lower() for name in (*skip, *cohort.exclude)}
    queue = (
        paper
        for paper in ordered
        if barred.isdisjoint((paper.paper_id.lower(), paper.doi))
        and not screen(paper, cohort, literature)
    )
    checks: dict[str, list[PreprintCheck]] = {}
    states: dict[str, str] = {}
    turns = asyncio.Semaphore(_PAPERS_AT_ONCE)

    async def check(paper: Paper) -> None:
        async with turns:
            rows = await check_paper(services, paper, literature, today=today)
        checks[paper.paper_id] = rows
        states[paper.paper_id] = clearance(paper, rows, cohort, literature).state

    # A wave is only as large as the shortfall, so going one by one would reach all its papers.
    target = math.ceil(round(literature.reserve * wanted, 6))
    while wave := list(islice(queue, target - Counter(states.values())["clear"])):
        await finish_all(map(check, wave))
        stop_if_many_unknown(checks, states, literature)
    beyond = [each for each in ordered if each.paper_id in always and each.paper_id not in checks]
    await finish_all(map(check, beyond))
    stop_if_many_unknown(checks, states, literature)
    return [row for paper in ordered for row in checks.get(paper.paper_id, ())]


def stop_if_many_unknown(
    checks: dict[str, list[PreprintCheck]], states: dict[str, str], literature: LiteratureSettings
) -> None:
    unknown = sorted(paper_id for paper_id, state in states.items() if state == "unknown")
    strays = min(_STRAY_UNKNOWNS, len(states) // 2)
    if len(unknown) <= max(strays, literature.max_unknown * len(states)):
        return
    causes = {
        row.source: row.evidence
        for paper_id in unknown
        for row in checks[paper_id]
        if not row.finished
    }
    raise Outage(
        f"The preprint check is unknown for {len(unknown)} of {len(states)} papers, so the cohort "
        "was not filled with others. Run again when the service is back: the answers so far are "
        "kept. Or require fewer `literature.preprint_sources`.\n"
        + "\n".join(f"  {source}: {cause}" for source, cause in sorted(causes.items()))
    )
