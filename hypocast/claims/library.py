"""The papers that claims may come from, with their preprint checks and full texts."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date

from hypocast.claims.saved_texts import with_front_matter
from hypocast.cohort.clearance import Clearance, clearance
from hypocast.cohort.reserve import stop_if_many_unknown
from hypocast.cohort.screening import Exclusion, in_cohort_order, screen
from hypocast.cohort.stand_ins import stand_in_checks
from hypocast.concurrency import finish_all
from hypocast.errors import InputError, Outage
from hypocast.literature.jats import FullText, Passage, read_full_text
from hypocast.literature.papers import Paper
from hypocast.literature.preprints.checks import PreprintCheck, check_paper
from hypocast.literature.services import NotRetrieved, Services
from hypocast.models.asking import filler
from hypocast.settings.cohorts import CohortSettings
from hypocast.settings.literature import LiteratureSettings

_PAPERS_AT_ONCE = 16
_USUAL_SECTIONS, _USUAL_WORDS = 8, 500


class Library:
    """With saved texts, those are the only papers, and no service is asked for a text."""

    def __init__(
        self,
        services: Services,
        cohort: CohortSettings,
        literature: LiteratureSettings,
        *,
        candidates: Sequence[Paper],
        saved: Sequence[FullText],
        checks: Iterable[PreprintCheck],
        today: date,
    ) -> None:
        self._services, self._cohort, self._literature = services, cohort, literature
        self._today = today
        self._saved = {text.paper.paper_id: text for text in saved}
        self.papers = in_cohort_order([text.paper for text in saved] or candidates)
        self._checks: dict[str, list[PreprintCheck]] = defaultdict(list)
        for check in checks:
            self._checks[check.paper_id].append(check)
        self._states: dict[str, str] = {}
        self._turns = asyncio.Semaphore(_PAPERS_AT_ONCE)

    def screen(self, paper: Paper) -> Exclusion | None:
        if not self._saved:
            return screen(paper, self._cohort, self._literature)
        # Claims are not written from the abstract, so a chosen paper does not need a long one.
        lenient = self._literature.model_copy(update={"min_abstract_chars": 0})
        return screen(replace(paper, abstract=paper.abstract or "None."), self._cohort, lenient)

    def clearance(self, paper: Paper) -> Clearance:
        return clearance(paper, self._checks[paper.paper_id], self._cohort, self._literature)

    async def check(self, papers: Iterable[Paper]) -> None:
        """Looks for earlier versions of those that the cohort's reserve did not reach."""

        async def check_one(paper: Paper) -> None:
            async with self._turns:
                self._checks[paper.paper_id] = await self._ask_sources(paper)
            self._states[paper.paper_id] = self.clearance(paper).state

        await finish_all(check_one(each) for each in papers if not self._checks[each.paper_id])
        stop_if_many_unknown(self._checks, self._states, self._literature)

    async def full_text(self, paper: Paper) -> FullText | Exclusion:
        text = self._saved.get(paper.paper_id) or await self._fetch(paper)
        if isinstance(text, Exclusion) or text.has_results:
            return text
        if text.passages:
            return Exclusion("no_results", "Its full text has no Results section.")
        return Exclusion("no_results", "Its open text has no Results section and no captions.")

    async def _ask_sources(self, paper: Paper) -> list[PreprintCheck]:
        return await check_paper(self._services, paper, self._literature, today=self._today)

    async def _fetch(self, paper: Paper) -> FullText | Exclusion:
        try:
            async with self._turns:
                data = await self._services.full_text(paper)
        except Outage as outage:
            raise Outage(
                f"The full text of {paper.paper_id} could not be fetched, so no other paper took "
                f"its place. Run again later, or save the texts and list `full_texts`. {outage}"
            ) from outage
        if data is None:
            return Exclusion("no_full_text", "Neither PubMed Central nor Europe PMC has it open.")
        try:
            text = read_full_text(data, f"the full text of {paper.paper_id}")
        except InputError as error:
            return Exclusion("unreadable_full_text", str(error))
        return replace(text, paper=with_front_matter(paper, text.paper))


class StandInLibrary(Library):
    """For `plan`: a paper that has yet to be looked up is new, and has a text of the usual size."""

    async def _ask_sources(self, paper: Paper) -> list[PreprintCheck]:
        try:
            return await super()._ask_sources(paper)
        except NotRetrieved:
            return stand_in_checks([paper], self._literature)

    async def _fetch(self, paper: Paper) -> FullText | Exclusion:
        if not is_stand_in(paper):
            with suppress(NotRetrieved):
                return await super()._fetch(paper)
        text = filler(paper.paper_id, words=_USUAL_WORDS)
        places = (f"Results {number}" for number in range(_USUAL_SECTIONS))
        return FullText(paper, tuple(Passage("results", place, text) for place in places))


def is_stand_in(paper: Paper) -> bool:
    """Every real record names the search or the file that gave it."""
    return not paper.origin
