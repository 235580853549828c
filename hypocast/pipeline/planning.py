"""What a run would do, found by rehearsing the same steps with nothing sent and nothing kept."""

import asyncio
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from datetime import date

from hypocast.errors import HypocastError
from hypocast.ledger.scratch import ScratchRecords
from hypocast.literature.services import NotRetrieved, Services, open_services
from hypocast.models.rehearsal import PlannedCalls, RehearsingCaller
from hypocast.pipeline.executing import publish
from hypocast.pipeline.scheduling import Target
from hypocast.pipeline.steps import Node, Pipeline
from hypocast.pipeline.survey import Standing, Survey
from hypocast.pipeline.work import Made, Work
from hypocast.storage.attempts import LastAttempt
from hypocast.storage.scratch import ScratchAttempts, ScratchStore
from hypocast.study.monthly import add_monthly_cohort
from hypocast.study.study import Study


@dataclass(frozen=True)
class PlannedPartition:
    node: Node
    standing: Standing
    new_calls: int | None
    """Unknown if the rehearsal could not get this far."""
    problem: str = ""
    is_at_fault: bool = False
    """Whether the problem is its own, and not one further upstream."""


@dataclass(frozen=True)
class Plan:
    partitions: Sequence[PlannedPartition]
    calls: Sequence[PlannedCalls]
    searches: bool
    """Whether papers have yet to be fetched, so that the count assumes that all are suitable."""

    @property
    def new_calls(self) -> int:
        return sum(each.calls for each in self.calls)

    @property
    def problems(self) -> list[str]:
        """What would stop a run. With any, the counts leave out whatever lies behind it."""
        return list(dict.fromkeys(each.problem for each in self.partitions if each.is_at_fault))

    @property
    def unpriced_models(self) -> list[str]:
        return sorted({each.model for each in self.calls if each.cost_high_usd is None})

    @property
    def cost_usd(self) -> tuple[float, float]:
        """Of the models that have a price."""
        low = sum(each.cost_low_usd or 0 for each in self.calls)
        return low, sum(each.cost_high_usd or 0 for each in self.calls)


def make_plan(pipeline: Pipeline, study: Study, target: Target) -> Plan:
    # Records that are scratch already may hold a cohort that is only being priced.
    if not isinstance(study.records, ScratchRecords):
        study = replace(study, records=ScratchRecords(study.ledger.database))
    if not target.cohorts and add_monthly_cohort(study):
        study = study.anew()
    return asyncio.run(_Rehearsal(pipeline, study).plan(target))


class _Rehearsal:
    def __init__(self, pipeline: Pipeline, study: Study) -> None:
        self._now = Survey(pipeline, study)
        self._pipeline = pipeline
        self._study = replace(
            study,
            store=ScratchStore(study.store),
            attempts=ScratchAttempts(study.folder.attempts),
        )
        self._caller = RehearsingCaller(study.settings, study.ledger)
        self._searches = False

    async def plan(self, target: Target) -> Plan:
        paid_or_before = self._pipeline.up_to(step for step in self._pipeline.steps if step.pays)
        planned = []
        # Judged before any rehearsal, whose records would make other partitions look stale.
        nodes = _in_turn(self._now, target.nodes(self._now))
        for node, standing in [(node, self._now.standing(node)) for node in nodes]:
            if node.step in paid_or_before:
                planned += await self._rehearse(node, standing)
            elif standing.state != "fresh":
                planned.append(PlannedPartition(node, standing, 0))
        return Plan(planned, self._caller.planned(), self._searches)

    async def _rehearse(self, node: Node, standing: Standing) -> list[PlannedPartition]:
        survey, before = Survey(self._pipeline, self._study), self._caller.new_calls
        if survey.is_fresh(node):
            # Stale only through inputs that will come out the same.
            return [] if standing.state == "fresh" else [PlannedPartition(node, standing, 0)]
        if obstacle := survey.obstacle(node):
            return [PlannedPartition(node, standing, None, obstacle)]
        try:
            work = Work(
                self._study, node.partition, survey.inputs(node), self._caller, self._replay
            )
            fingerprint = survey.fingerprint(node)
            publish(self._study, node, await self._build(node, work), fingerprint, ())
        except HypocastError as error:
            return [PlannedPartition(node, standing, None, str(error), is_at_fault=True)]
        self._study.attempts.record(node.step.name, node.partition, LastAttempt("published"))
        if standing.state == "fresh":
            standing = Standing("stale", "its inputs are about to change")
        return [PlannedPartition(node, standing, self._caller.new_calls - before)]

    async def _build(self, node: Node, work: Work) -> Made:
        try:
            return await node.step.build(work)
        except NotRetrieved:
            if node.step.stand_in is None:
                raise
            self._searches = True
            return await node.step.stand_in(work)

    @staticmethod
    def _replay(study: Study, name: str, day: date) -> AbstractAsyncContextManager[Services]:
        return open_services(
            study.settings, study.ledger, {}, retrieval_round=name, today=day, replay_only=True
        )


def _in_turn(survey: Survey, nodes: Sequence[Node]) -> list[Node]:
    wanted, ordered = set(nodes), dict[Node, None]()

    def add(node: Node) -> None:
        if node in wanted and node not in ordered:
            for earlier in survey.before(node):
                add(earlier)
            ordered[node] = None

    for node in nodes:
        add(node)
    return list(ordered)
