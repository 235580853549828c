"""Filling the claims set: keep the pairs that stand, and take the next papers for the rest."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice

from hypocast.claims.extraction import extract
from hypocast.claims.fates import Fate, RecordedFate, excluded
from hypocast.claims.favourable import favourable
from hypocast.claims.library import Library
from hypocast.claims.saved_texts import names_of
from hypocast.cohort.screening import Exclusion
from hypocast.concurrency import finish_all
from hypocast.literature.papers import Paper
from hypocast.literature.services.works import earliest
from hypocast.models.asking import Asking
from hypocast.settings.claims import ClaimSettings

# A source that forgets what it once showed does not make a paper new again.
LASTING_EVIDENCE = ("early_preprint", "retracted")


@dataclass(frozen=True, kw_only=True)
class Filling:
    asking: Asking
    settings: ClaimSettings
    library: Library
    boundary: date | None
    earlier: Mapping[str, RecordedFate]
    barred: Mapping[str, Exclusion]
    """Papers that can have no claims, by any of their ids."""
    passed_over: Mapping[str, Exclusion]
    """Papers that are not taken, but keep claims that they already have."""
    quarantined: Collection[str]

    async def fates(self) -> list[Fate]:
        """Of every paper tried so far. Those beyond a lowered `papers` are left as they are."""
        fates = {key: each.fate for key, each in self.earlier.items() if not each.fate.claims}
        fates |= await self._standing()
        admitted = {key for key, fate in fates.items() if fate.claims}
        queue = (paper for paper in self.library.papers if paper.paper_id not in admitted)
        # A wave is only as large as the shortfall, so going one by one would read all its papers.
        while wave := list(islice(queue, self.settings.papers - len(admitted))):
            await self.library.check(each for each in wave if not self._not_taken(each))
            for fate in await finish_all(map(self._try, wave)):
                fates[fate.entry.paper_id] = fate
                if fate.claims:
                    admitted.add(fate.entry.paper_id)
        return list(fates.values())

    async def _standing(self) -> dict[str, Fate]:
        papers = {paper.paper_id: paper for paper in self.library.papers}
        pairs = {key: each.fate for key, each in self.earlier.items() if each.fate.claims}
        gone = Exclusion("no_longer_a_candidate", "The cohort's papers no longer include it.")
        fates = {key: excluded(key, gone) for key in pairs if key not in papers}
        present = [_as_known(paper, pairs[key]) for key, paper in papers.items() if key in pairs]
        await self.library.check(each for each in present if not self._ruled_out(each))
        kept = 0
        for paper in present:
            fate = pairs[paper.paper_id]
            calls = {key for c in fate.claims for key in (c.writer_call, c.reviewer_call)}
            if why := self._ruled_out(paper):
                fates[paper.paper_id] = excluded(paper.paper_id, why)
            elif not calls.isdisjoint(self.quarantined):
                why = Exclusion("quarantined", "A call behind its claims is in quarantine.")
                fates[paper.paper_id] = excluded(paper.paper_id, why)
            elif kept < self.settings.papers:
                fates[paper.paper_id] = self._up_to_date(paper, fate)
                kept += 1
        return fates

    def _ruled_out(self, paper: Paper) -> Exclusion | None:
        if why := _listed(paper, self.barred) or self.library.screen(paper):
            return why
        past = self.earlier.get(paper.paper_id)
        if past and past.fate.entry.reason in LASTING_EVIDENCE and past.boundary == self.boundary:
            return Exclusion(past.fate.entry.reason, past.fate.entry.detail)
        cleared = self.library.clearance(paper)
        return Exclusion(cleared.reason, cleared.detail) if cleared.state == "excluded" else None

    def _not_taken(self, paper: Paper) -> Exclusion | None:
        if why := self._ruled_out(paper) or _listed(paper, self.passed_over):
            return why
        # An unfinished check keeps a new paper out, but is no evidence against an admitted one.
        cleared = self.library.clearance(paper)
        return Exclusion(cleared.reason, cleared.detail) if cleared.state == "unknown" else None

    async def _try(self, paper: Paper) -> Fate:
        text = self._not_taken(paper) or await self.library.full_text(paper)
        if isinstance(text, Exclusion):
            return excluded(paper.paper_id, text)
        if why := self._not_taken(text.paper):
            return excluded(paper.paper_id, why)
        fate = await extract(self.asking, self.settings, text)
        return self._up_to_date(text.paper, fate) if fate.claims else fate

    def _up_to_date(self, paper: Paper, fate: Fate) -> Fate:
        cleared = self.library.clearance(paper)
        claims = (
            replace(
                claim,
                first_public=earliest(claim.first_public, cleared.first_public),
                favourable=favourable(claim.text, self.settings),
            )
            for claim in fate.claims
        )
        provisional = cleared.provisional or cleared.state != "clear"
        return Fate(replace(fate.entry, provisional=provisional), tuple(claims))


def _as_known(paper: Paper, fate: Fate) -> Paper:
    """With the ids and date that its full text added when the claims were written."""
    claim = fate.claims[0]
    first_public = earliest(paper.first_public, claim.first_public)
    return replace(
        paper, pmid=paper.pmid or claim.pmid, doi=paper.doi or claim.doi, first_public=first_public
    )


def _listed(paper: Paper, listed: Mapping[str, Exclusion]) -> Exclusion | None:
    return next((listed[name] for name in names_of(paper) if name in listed), None)
