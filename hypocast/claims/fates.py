"""What became of each paper tried. The ledger keeps claims in place while models move on."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from pydantic import TypeAdapter

from hypocast.claims.tables import Claim, ClaimLogEntry
from hypocast.claims.writing import claim_reviewer, claim_writer
from hypocast.cohort.screening import Exclusion
from hypocast.study.study import Study

_FATE = "claim_paper"


@dataclass(frozen=True)
class Fate:
    entry: ClaimLogEntry
    claims: tuple[Claim, ...] = ()

    @property
    def names(self) -> set[str]:
        """The ids that the paper of these claims goes by."""
        ids = ((claim.paper_id, claim.pmid, claim.doi) for claim in self.claims)
        return {name for each in ids for name in each if name}


@dataclass(frozen=True)
class RecordedFate:
    fate: Fate
    boundary: date | None
    """The boundary that the evidence was weighed against."""
    rehearsal: int | None


_ADAPTER = TypeAdapter(RecordedFate)


def excluded(paper_id: str, why: Exclusion, cut: tuple[str, ...] = ()) -> Fate:
    return Fate(
        ClaimLogEntry(
            paper_id=paper_id, status="excluded", reason=why.reason, detail=why.detail, cut=cut
        )
    )


def rehearsal(study: Study) -> int | None:
    """The simulator's seed if it has any part in the claims, so that a real run starts afresh."""
    settings = study.settings
    names = (claim_writer(settings.roles), claim_reviewer(settings.roles))
    simulated = any(settings.models[name].simulated for name in names if name)
    return settings.simulator.seed if simulated or settings.literature.simulated else None


def history(study: Study, cohort: str) -> list[RecordedFate]:
    stored = (_ADAPTER.validate_python(each.body) for each in study.records.list(_FATE, cohort))
    seed = rehearsal(study)
    return [each for each in stored if each.rehearsal == seed]


def latest(study: Study, cohort: str) -> dict[str, RecordedFate]:
    return {each.fate.entry.paper_id: each for each in history(study, cohort)}


def record_fates(study: Study, cohort: str, fates: Iterable[Fate]) -> None:
    known, boundary = latest(study, cohort), study.cohort(cohort).settings.boundary
    with study.ledger.transaction():
        for fate in fates:
            now = RecordedFate(fate, boundary, rehearsal(study))
            if known.get(fate.entry.paper_id) != now:
                study.records.append(_FATE, cohort, _ADAPTER.dump_python(now, mode="json"))


def claim_holders(study: Study, cohorts: Iterable[str]) -> dict[str, str]:
    """Which of these cohorts has claims from each paper, by the paper's ids."""
    return {
        name: cohort
        for cohort in cohorts
        for recorded in latest(study, cohort).values()
        for name in recorded.fate.names
    }
