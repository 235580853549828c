"""Filling a cohort from papers: keep what stands, withdraw what fell, take the next in order."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from hypocast.cohort.admissions import Admission, Withdrawal
from hypocast.cohort.clearance import Clearance, clearance
from hypocast.cohort.considering import consider
from hypocast.cohort.drafting import review_task
from hypocast.cohort.entries import Entries
from hypocast.cohort.screening import Exclusion, in_cohort_order, screen
from hypocast.cohort.tables import AnswerKey, LogEntry, Task
from hypocast.concurrency import finish_all
from hypocast.errors import InputError
from hypocast.literature.papers import Paper
from hypocast.literature.preprints.checks import PreprintCheck
from hypocast.literature.services.works import earliest
from hypocast.models.asking import Asking
from hypocast.settings.cohorts import CohortSettings, Rewording


@dataclass(frozen=True, kw_only=True)
class Candidates:
    papers: Sequence[Paper]
    checks: Sequence[PreprintCheck]
    earlier: Mapping[str, Admission]
    """This cohort's admissions so far."""
    rejected: Mapping[str, Exclusion]
    """The papers that it has read and passed over so far."""
    taken: Mapping[str, str]
    """The earlier cohort that has a paper, by the paper's id and DOI."""
    taken_later: Mapping[str, str]
    """The same for later cohorts, which matters only when a place falls vacant."""
    quarantined: Collection[str]
    rehearsal: int | None


class Admitter:
    """Use once: `await admit()`, then record `changes` and `rejected` in the ledger."""

    def __init__(self, asking: Asking, cohort: CohortSettings, candidates: Candidates) -> None:
        self._asking, self._cohort, self._candidates = asking, cohort, candidates
        self._papers = {paper.paper_id: paper for paper in in_cohort_order(candidates.papers)}
        checks = defaultdict(list)
        for check in candidates.checks:
            checks[check.paper_id].append(check)
        self._clearances = {
            paper_id: clearance(paper, checks[paper_id], cohort, asking.settings.literature)
            for paper_id, paper in self._papers.items()
        }
        self._by_person = {name.lower(): reason for name, reason in cohort.exclude.items()}
        self._admitted: dict[str, Admission] = {}
        self._excluded: dict[str, Exclusion] = {}
        self.changes: list[Admission] = []
        self.rejected: dict[str, Exclusion] = {}

    async def admit(self) -> Entries:
        self._refuse_unknown_ids()
        for paper in self._papers.values():
            if exclusion := self._disqualification(paper):
                self._excluded[paper.paper_id] = exclusion
        await self._keep_or_withdraw()
        await self._fill()
        entries = Entries()
        for paper in self._papers.values():
            admission = self._admitted.get(paper.paper_id)
            if admission:
                self._enter(entries, paper, admission)
            else:
                entries.log.append(self._left_out(paper))
        return entries

    def _names(self, paper: Paper) -> list[str]:
        """What a person may call the paper in `study.yaml`."""
        earlier = self._candidates.earlier.get(paper.paper_id)
        task_ids = [earlier.as_written.task_id, earlier.wording.task_id] if earlier else []
        return [name for name in (paper.paper_id, paper.doi, *task_ids) if name]

    def _refuse_unknown_ids(self) -> None:
        known = {name.lower() for paper in self._papers.values() for name in self._names(paper)}
        for setting in ("exclude", "reword", "overrule"):
            for name in getattr(self._cohort, setting):
                if name.lower() not in known:
                    raise InputError(
                        f"`{setting}` of cohort {self._asking.cohort} names {name}, which is no "
                        "paper of the cohort. Use a `paper_id` from the table `cohort_log`."
                    )

    def _rewording(self, paper: Paper) -> Rewording | None:
        by_name = {name.lower(): change for name, change in self._cohort.reword.items()}
        return next(filter(None, (by_name.get(name.lower()) for name in self._names(paper))), None)

    def _disqualification(self, paper: Paper) -> Exclusion | None:
        for name in self._names(paper):
            if reason := self._by_person.get(name.lower()):
                return Exclusion("excluded_by_person", reason)
            if owner := self._candidates.taken.get(name):
                return Exclusion("in_another_cohort", f"Cohort {owner} has this paper.")
        if exclusion := screen(paper, self._cohort, self._asking.settings.literature):
            return exclusion
        earlier = self._candidates.earlier.get(paper.paper_id)
        past = earlier.withdrawn if earlier else None
        if past and past.reason == "retracted":
            return Exclusion(past.reason, past.detail)
        cleared = self._clearances[paper.paper_id]
        # An unfinished check keeps a new paper out, but is no evidence against an admitted one.
        if cleared.state == "excluded" or (cleared.state == "unknown" and (past or not earlier)):
            return Exclusion(cleared.reason, cleared.detail)
        day = self._first_public(paper.paper_id)
        if day and day <= (self._cohort.boundary or date.min):
            return Exclusion("early_preprint", f"An earlier check found it public on {day}.")
        return None

    def _first_public(self, paper_id: str) -> date | None:
        """A source that forgets what it once showed does not make a paper new again."""
        cleared, earlier = self._clearances.get(paper_id), self._candidates.earlier.get(paper_id)
        names = {name.lower() for name in self._cohort.overrule}
        paper = self._papers.get(paper_id)
        # A person's finding that a match is another work does take its date back.
        overruled = paper and not names.isdisjoint(map(str.lower, self._names(paper)))
        before = earlier.first_public if earlier and not overruled else None
        return earliest(cleared.first_public if cleared else None, before)

    async def _keep_or_withdraw(self) -> None:
        standing = []
        for paper_id, admission in self._candidates.earlier.items():
            if admission.withdrawn:
                continue
            if why := self._grounds_for_withdrawal(admission):
                ended, day = Withdrawal(why.reason, why.detail), self._first_public(paper_id)
                self.changes.append(replace(admission, withdrawn=ended, first_public=day))
            else:
                standing.append(self._papers[paper_id])
        kept = standing[: self._cohort.tasks_wanted]
        for admission in await finish_all(map(self._as_reworded, kept)):
            self._admitted[admission.paper_id] = admission
            if admission != self._candidates.earlier[admission.paper_id]:
                self.changes.append(admission)

    def _grounds_for_withdrawal(self, admission: Admission) -> Exclusion | None:
        if admission.paper_id not in self._papers:
            return Exclusion("no_longer_a_candidate", "The cohort's records no longer include it.")
        if admission.writer_call in self._candidates.quarantined:
            return Exclusion("quarantined", "The call that wrote its task is in quarantine.")
        return self._excluded.get(admission.paper_id)

    async def _as_reworded(self, paper: Paper) -> Admission:
        """A person's wording is reviewed too. If it leaks, the checks stop the cohort."""
        admission = self._candidates.earlier[paper.paper_id]
        admission = replace(admission, first_public=self._first_public(paper.paper_id))
        wording = admission.as_written.reworded(self._rewording(paper))
        tainted = admission.review.call_key in self._candidates.quarantined
        if wording == admission.wording and not tainted:
            return admission
        if defect := wording.defect():
            raise InputError(f"`reword` for paper {paper.paper_id}: {defect}")
        return replace(admission, wording=wording, review=await review_task(self._asking, wording))

    async def _fill(self) -> None:
        queue = iter(
            [
                paper
                for paper_id, paper in self._papers.items()
                if paper_id not in self._admitted
                and paper_id not in self._excluded
                and self._clearances[paper_id].state == "clear"
            ]
        )
        # Each empty place takes the next paper until one passes. That reads exactly the papers
        # that taking them one by one would, whichever reply comes first.
        new: dict[str, Admission] = {}
        while (places := self._cohort.tasks_wanted - len(self._admitted) - len(new)) and (
            found := await finish_all(self._next_to_pass(queue) for _ in range(places))
        ) != [None] * places:
            new |= {admission.paper_id: admission for admission in found if admission}
            self._drop_repeated_tasks(new)
        vacated = self._vacated_places(new)
        for paper_id in self._papers:
            if paper_id in new:
                self._admitted[paper_id] = replace(
                    new[paper_id],
                    replaces=next(vacated, None),
                    first_public=self._first_public(paper_id),
                )
                self.changes.append(self._admitted[paper_id])

    def _drop_repeated_tasks(self, new: dict[str, Admission]) -> None:
        owners = {each.wording.task_id: paper_id for paper_id, each in self._admitted.items()}
        for paper_id in [paper_id for paper_id in self._papers if paper_id in new]:
            if (owner := owners.setdefault(new[paper_id].wording.task_id, paper_id)) != paper_id:
                del new[paper_id]
                self.rejected[paper_id] = Exclusion("duplicate_task", f"The same task as {owner}.")

    def _vacated_places(self, new: Collection[str]) -> Iterator[str]:
        latest = {**self._candidates.earlier, **{each.paper_id: each for each in self.changes}}
        filled = {admission.replaces for admission in latest.values()}
        return (
            paper_id
            for paper_id, admission in latest.items()
            if admission.withdrawn and paper_id not in filled and paper_id not in new
        )

    async def _next_to_pass(self, queue: Iterator[Paper]) -> Admission | None:
        for paper in queue:
            result = await self._draft(paper)
            if isinstance(result, Admission):
                return result
            self.rejected[paper.paper_id] = result
        return None

    async def _draft(self, paper: Paper) -> Admission | Exclusion:
        if owner := next(
            filter(None, map(self._candidates.taken_later.get, self._names(paper))), ""
        ):
            return Exclusion("in_another_cohort", f"Cohort {owner} has this paper.")
        rehearsal = self._candidates.rehearsal
        return await consider(self._asking, paper, self._rewording(paper), rehearsal)

    def _enter(self, entries: Entries, paper: Paper, admission: Admission) -> None:
        wording, cleared = admission.wording, self._clearances[paper.paper_id]
        entries.tasks.append(
            Task(
                task_id=wording.task_id,
                background=wording.background,
                question=wording.question,
                first_public=admission.first_public,
            )
        )
        entries.keys.append(
            AnswerKey(
                task_id=wording.task_id,
                paper_id=paper.paper_id,
                reference=wording.reference,
                key_elements=wording.key_elements,
                title=paper.title,
                pmid=paper.pmid,
                doi=paper.doi,
                authors=paper.authors,
                review=admission.review.verdict,
                review_note=admission.review.note,
                writer_call=admission.writer_call,
                reviewer_call=admission.review.call_key,
            )
        )
        change = self._rewording(paper)
        entries.log.append(
            LogEntry(
                paper_id=paper.paper_id,
                status="admitted",
                reason="reworded" if change else "passed",
                detail=change.reason if change else cleared.detail,
                task_id=wording.task_id,
                replaces=admission.replaces,
                provisional=cleared.provisional or cleared.state != "clear",
            )
        )

    def _left_out(self, paper: Paper) -> LogEntry:
        earlier = self._candidates.earlier.get(paper.paper_id)
        why = (
            self._excluded.get(paper.paper_id)
            or self.rejected.get(paper.paper_id)
            or self._candidates.rejected.get(paper.paper_id)
        )
        reached = why or _not_reached(self._clearances[paper.paper_id])
        return LogEntry(
            paper_id=paper.paper_id,
            status="excluded" if why else "not_reached",
            reason=reached.reason,
            detail=reached.detail,
            task_id=earlier.wording.task_id if earlier else None,
        )


def _not_reached(cleared: Clearance) -> Exclusion:
    if cleared.state == "clear":
        return Exclusion("in_reserve", "Clear of early versions, but the cohort was full.")
    return Exclusion("not_checked", "Beyond the reserve, so not checked for earlier versions.")
