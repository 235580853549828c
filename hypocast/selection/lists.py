"""What each rule makes of each hypothesis, from the forecasts alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from hypocast.forecasting.predictions import Prediction
from hypocast.generation.tables import OF_HYPOTHESIS, Hypothesis
from hypocast.results.design import FrozenRule
from hypocast.selection.rule import Fate
from hypocast.storage.schema import Range, Table


@dataclass(frozen=True, kw_only=True)
class Selection:
    """One hypothesis under one rule. One that was never put to the rule's members has no row."""

    hypothesis_id: Annotated[str, "The hypothesis."]
    rule: Annotated[str, "The rule's name."]
    task_id: Annotated[str, "Its task."]
    generator: Annotated[str, "Who proposed it."]
    method: Annotated[str, "The generation scheme."]
    fate: Annotated[Fate, "How far it got. `gap`: a member gave no forecast for its set."]
    selected: Annotated[bool | None, "Whether it is on the list; empty for a gap."]
    yes_votes: Annotated[int, "Panel members who said yes.", Range(0)]
    frozen_at: Annotated[datetime | None, "When the rule was frozen."]


SELECTION_LISTS = Table(
    "selection_lists", Selection, key=("hypothesis_id", "rule"), parents=OF_HYPOTHESIS
)


def select(
    hypotheses: Sequence[Hypothesis],
    predictions: Sequence[Prediction],
    rules: Mapping[str, FrozenRule],
) -> list[Selection]:
    answers: dict[tuple[str, str], str | None] = {
        (each.hypothesis_id, each.predictor): each.answer or each.status
        for each in predictions
        if each.prompt == "short"
    }
    rows = []
    for name, frozen in rules.items():
        rule = frozen.rule
        put = _put_to_all(hypotheses, answers, rule.members)
        fates = rule.fates({each.hypothesis_id: each.set_id for each in put}, answers)
        for each in put:
            fate = fates[each.hypothesis_id]
            votes = [answers.get((each.hypothesis_id, member)) for member in rule.panel]
            rows.append(
                Selection(
                    hypothesis_id=each.hypothesis_id,
                    rule=name,
                    task_id=each.task_id,
                    generator=each.generator,
                    method=each.method,
                    fate=fate,
                    selected=None if fate == "gap" else fate == "selected",
                    yes_votes=votes.count("yes"),
                    frozen_at=frozen.frozen_at,
                )
            )
    return rows


def _put_to_all(
    hypotheses: Sequence[Hypothesis],
    answers: Mapping[tuple[str, str], str | None],
    members: Sequence[str],
) -> list[Hypothesis]:
    """A generator and method that some member was never asked about is out of scope, not a gap."""
    asked = {
        (each.generator, each.method, member)
        for each in hypotheses
        for member in members
        if (each.hypothesis_id, member) in answers
    }
    return [
        each
        for each in hypotheses
        if all((each.generator, each.method, member) in asked for member in members)
    ]
