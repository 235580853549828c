"""One generator's hypotheses for a cohort's tasks."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from hypocast.cohort.tables import Task
from hypocast.concurrency import finish_all
from hypocast.digests import content_id
from hypocast.generation.proposing import Brief, Proposal, propose
from hypocast.generation.schemes import Scheme
from hypocast.generation.tables import Hypothesis, HypothesisSet, StageRecord, hypothesis_id
from hypocast.models.asking import Asking


@dataclass
class Generated:
    hypotheses: list[Hypothesis] = field(default_factory=list)
    sets: list[HypothesisSet] = field(default_factory=list)
    stages: list[StageRecord] = field(default_factory=list)


async def generate(
    asking: Asking, generator: str, tasks: Sequence[Task], schemes: Sequence[Scheme]
) -> Generated:
    size = asking.settings.generation.set_size
    briefs = [Brief(task.task_id, task.background, task.question, size) for task in tasks]
    proposed = await finish_all(propose(asking, generator, brief, schemes) for brief in briefs)
    generated = Generated()
    for task, proposals in zip(tasks, proposed, strict=True):
        for method, proposal in proposals.items():
            _add(generated, task.task_id, generator, method, proposal)
    return generated


def _add(
    generated: Generated, task_id: str, generator: str, method: str, proposal: Proposal
) -> None:
    set_id = content_id("s", task_id, generator, method)
    generated.sets.append(
        HypothesisSet(
            set_id=set_id,
            task_id=task_id,
            generator=generator,
            method=method,
            status=proposal.status,
            size=len(proposal.texts),
            interrupted=proposal.interrupted,
            output_tokens=proposal.tokens,
        )
    )
    generated.hypotheses.extend(
        Hypothesis(
            hypothesis_id=hypothesis_id(task_id, generator, method, text),
            set_id=set_id,
            task_id=task_id,
            generator=generator,
            method=method,
            position=position,
            text=text,
            call_key=proposal.stages[-1].answer.call_key,
        )
        for position, text in enumerate(proposal.texts, 1)
    )
    generated.stages.extend(stage_records(set_id, proposal))


def stage_records(set_id: str, proposal: Proposal) -> list[StageRecord]:
    return [
        StageRecord(
            set_id=set_id,
            number=number,
            stage=stage.name,
            status=stage.answer.status,
            attempts=len(stage.answer.attempts),
            text=stage.text,
            output_tokens=stage.tokens,
            call_key=stage.answer.call_key,
            answered_at=stage.answer.answered_at,
        )
        for number, stage in enumerate(proposal.stages, 1)
    ]
