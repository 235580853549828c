"""Hypotheses, the sets they came in, and the stages that led to each set."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from hypocast.digests import content_id, seeded
from hypocast.models.questions import AnswerStatus
from hypocast.results.rows import SetStatus
from hypocast.storage.schema import Parent, Range, Table


@dataclass(frozen=True, kw_only=True)
class Hypothesis:
    """One proposed answer to a task."""

    hypothesis_id: Annotated[str, "Made from the content: a changed hypothesis is a new one."]
    set_id: Annotated[str, "The set that it is judged and forecast with."]
    task_id: Annotated[str, "The task."]
    generator: Annotated[str, "Who proposed it."]
    method: Annotated[str, "The generation scheme."]
    position: Annotated[int, "Its place in the set as proposed, from 1.", Range(1)]
    text: Annotated[str, "The hypothesis."]
    call_key: Annotated[str | None, "The key in `calls` of the reply that gave it."] = None
    imported: Annotated[bool, "Whether the row came from a results folder."] = False


@dataclass(frozen=True, kw_only=True)
class HypothesisSet:
    """One request for a set of hypotheses, whether or not any came."""

    set_id: Annotated[str, "The set."]
    task_id: Annotated[str, "The task."]
    generator: Annotated[str, "Who was asked."]
    method: Annotated[str, "The generation scheme."]
    status: Annotated[SetStatus, "How it ended. Hypotheses that never came count as non-matches."]
    size: Annotated[int, "Hypotheses produced.", Range(0)]
    interrupted: Annotated[bool, "Whether any attempt at any stage was refused or cut off."] = False
    output_tokens: Annotated[
        int | None, "Tokens generated in the replies used, hidden reasoning included.", Range(0)
    ] = None
    imported: Annotated[bool, "Whether the row came from a results folder."] = False


@dataclass(frozen=True, kw_only=True)
class StageRecord:
    """One stage of a generation scheme."""

    set_id: Annotated[str, "The set."]
    number: Annotated[int, "The stage's place, from 1.", Range(1)]
    stage: Annotated[str, "The stage's template."]
    status: Annotated[AnswerStatus, "How its last attempt ended."]
    attempts: Annotated[int, "Times that it was asked.", Range(0)]
    text: Annotated[str | None, "What the model wrote."]
    output_tokens: Annotated[int | None, "Tokens generated in the last attempt.", Range(0)]
    call_key: Annotated[str | None, "The key in `calls` of the last attempt."]
    answered_at: Annotated[datetime | None, "When that reply came."]


_OF_SET = Parent("set_id", "generation_sets")
GENERATIONS = Table(
    "generations", Hypothesis, key=("hypothesis_id",), parents=(Parent("task_id", "tasks"), _OF_SET)
)
GENERATION_SETS = Table(
    "generation_sets", HypothesisSet, key=("set_id",), parents=(Parent("task_id", "tasks"),)
)
GENERATION_STAGES = Table(
    "generation_stages", StageRecord, key=("set_id", "number"), parents=(_OF_SET,)
)
OF_HYPOTHESIS = (Parent("hypothesis_id", "generations"),)


def hypothesis_id(task_id: str, generator: str, method: str, text: str) -> str:
    return content_id("h", task_id, generator, method, text)


@dataclass(frozen=True)
class ShownSet:
    """A set as judges and predictors see it: shuffled, and labelled H1, H2 and so on."""

    task_id: str
    generator: str
    method: str
    by_label: dict[str, Hypothesis]

    @property
    def texts(self) -> dict[str, str]:
        return {label: hypothesis.text for label, hypothesis in self.by_label.items()}


def shown_sets(hypotheses: Iterable[Hypothesis], seed: int) -> list[ShownSet]:
    by_set: dict[str, list[Hypothesis]] = defaultdict(list)
    for hypothesis in hypotheses:
        by_set[hypothesis.set_id].append(hypothesis)
    shown = []
    for _, members in sorted(by_set.items()):
        # Seeded by the texts alone, so that renaming a generator asks nothing again.
        members.sort(key=lambda member: member.text)
        seeded(seed, [member.text for member in members]).shuffle(members)
        labelled = {f"H{number}": member for number, member in enumerate(members, 1)}
        shown.append(
            ShownSet(members[0].task_id, members[0].generator, members[0].method, labelled)
        )
    return shown
