"""Copying a selection list, with a random sample of what was rejected, for registration."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from hypocast.cohort.tables import ANSWER_KEYS, TASKS
from hypocast.digests import canonical_json, digest
from hypocast.errors import InputError
from hypocast.follow_up import registry
from hypocast.follow_up.panel import choose_judges, choose_screener, model_line
from hypocast.follow_up.tables import Listed, SourceMatch
from hypocast.forecasting.predictions import PREDICTIONS, Prediction
from hypocast.generation.tables import GENERATIONS
from hypocast.judging.outcomes import OUTCOMES
from hypocast.judging.panels import ORIGINAL
from hypocast.pipeline.scheduling import Target
from hypocast.pipeline.survey import Survey
from hypocast.results.design import FrozenRule
from hypocast.selection.freezing import frozen_rules
from hypocast.selection.lists import SELECTION_LISTS, Selection
from hypocast.settings.loading import nearest
from hypocast.storage.schema import Row, Table
from hypocast.study.cohorts import Cohort


@dataclass(frozen=True)
class Choice:
    """Which part of a cohort's lists is registered."""

    rule: str | None = None
    generators: Collection[str] = ()
    methods: Collection[str] = ()


def propose(survey: Survey, cohort: Cohort, choice: Choice) -> int:
    """Puts up what is not registered yet, for the `registry` step to freeze. Gives how many."""
    study, source = survey.study, _Source(survey, cohort)
    rule = source.rule(choice.rule)
    registered = [each for each in registry.read(study.records) if each.cohort == cohort.name]
    if other := {each.rule for each in registered} - {rule.name}:
        raise InputError(
            f"{cohort.name} is registered under the rule `{other.pop()}`. One cohort tests one "
            "rule, or the better of two could be reported afterwards."
        )
    pool = _chosen([row for row in source.read(SELECTION_LISTS) if row.rule == rule.name], choice)
    if not any(row.selected for row in pool):
        raise InputError(f"The rule `{rule.name}` selected nothing, so there is no list to freeze.")
    # Controls share the task, generator and method, so that the sides differ in selection alone.
    by_set: dict[tuple[str, str, str], list[Selection]] = defaultdict(list)
    for row in pool:
        by_set[row.task_id, row.generator, row.method].append(row)
    for each in registered:
        by_set.pop((each.task_id, each.generator, each.method), None)
    name = f"{cohort.name}/{len({each.registration for each in registered}) + 1}"
    ratio = study.settings.follow_up.rejected_per_selected
    listed = [
        source.listed(name, rule, row, sum(each.selected is False for each in rows))
        for rows in by_set.values()
        for row in with_controls(rows, ratio)
    ]
    if listed:
        registry.put_up(study, cohort.name, sorted(listed, key=lambda each: each.hypothesis_id))
    return len(listed)


def with_controls(rows: Sequence[Selection], ratio: int) -> list[Selection]:
    """One set's selected hypotheses, and `ratio` rejected ones for each. A gap is neither.

    The draw is a hash of the pool itself, so no one chose it and it cannot be rolled again.
    """
    selected = [row for row in rows if row.selected]
    rejected = [row for row in rows if row.selected is False]
    pool = digest(sorted(row.hypothesis_id for row in rejected))
    rejected.sort(key=lambda row: digest(pool, row.hypothesis_id))
    return selected + rejected[: ratio * len(selected)]


def _chosen(rows: list[Selection], choice: Choice) -> list[Selection]:
    for column, wanted in (("generator", choice.generators), ("method", choice.methods)):
        known = {getattr(row, column) for row in rows}
        for name in set(wanted) - known:
            raise InputError(f"The list has no {column} `{name}`. {nearest(name, known)}")
        rows = [row for row in rows if not wanted or getattr(row, column) in wanted]
    return rows


class _Source:
    """A cohort's finished tables."""

    def __init__(self, survey: Survey, cohort: Cohort) -> None:
        self._survey, self._study, self._cohort = survey, survey.study, cohort
        for node in Target((cohort.name,), (SELECTION_LISTS.name, OUTCOMES.name)).nodes(survey):
            if not survey.is_fresh(node):
                raise InputError(
                    f"Only a finished list can be registered, and {node} is "
                    f"{survey.standing(node).state}. Run `hypocast run --cohort {cohort.name}`."
                )
        self._tasks = {task.task_id: task for task in self.read(TASKS)}
        self._keys = {key.task_id: key for key in self.read(ANSWER_KEYS)}
        self._texts = {each.hypothesis_id: each.text for each in self.read(GENERATIONS)}
        outcomes = self.read(OUTCOMES)
        self._matches: dict[str, SourceMatch] = {
            each.hypothesis_id: each.main for each in outcomes if each.version == ORIGINAL
        }
        self._simulated = self._study.is_simulated(cohort)

    def read(self, table: Table[Row]) -> list[Row]:
        nodes = self._survey.nodes_of(self._survey.pipeline.maker(table.name))
        own = (node.partition for node in nodes if node.partition.cohort == self._cohort.name)
        return [row for partition in own for row in self._study.store.read(table, partition)]

    def rule(self, name: str | None) -> FrozenRule:
        rules = frozen_rules(self._study, self._cohort)
        if not rules:
            raise InputError("There is no list to register. Add `selection` to study.yaml.")
        if name and name not in rules:
            raise InputError(f"The cohort has no rule `{name}`. {nearest(name, rules)}")
        return rules[name or next(iter(rules))]

    def listed(self, registration: str, rule: FrozenRule, row: Selection, rejected: int) -> Listed:
        settings, models = self._study.settings, self._study.models(self._cohort)
        task, key = self._tasks[row.task_id], self._keys.get(row.task_id)
        vendor = models[row.generator].vendor if row.generator in models else ""
        screener = choose_screener(settings)
        judges = choose_judges(settings, vendor, settings.judging.deciding)
        forecasts = self._forecasts[row.hypothesis_id]
        involved = {row.generator, screener, *judges, *(each.predictor for each in forecasts)}
        return Listed(
            registration=registration,
            hypothesis_id=row.hypothesis_id,
            task_id=row.task_id,
            background=task.background,
            question=task.question,
            text=self._texts[row.hypothesis_id],
            generator=row.generator,
            method=row.method,
            selected=bool(row.selected),
            rejected_in_set=rejected,
            rule=row.rule,
            rule_definition=canonical_json(rule.model_dump(include={"gate", "panel", "votes"})),
            rule_frozen_at=rule.frozen_at,
            forecasts=tuple(sorted(map(_forecast_line, forecasts))),
            models=tuple(model_line(name, models.get(name)) for name in sorted(involved)),
            source_match=self._matches.get(row.hypothesis_id, "no_reference"),
            source_ids=tuple(filter(None, (key.pmid, key.doi))) if key else (),
            source_title=key.title if key else "",
            source_authors=key.authors if key else (),
            screener=screener,
            judges=judges,
            imported=any(each.imported for each in forecasts),
            simulated=self._simulated,
        )

    @cached_property
    def _forecasts(self) -> dict[str, list[Prediction]]:
        by_hypothesis: dict[str, list[Prediction]] = defaultdict(list)
        for each in self.read(PREDICTIONS):
            by_hypothesis[each.hypothesis_id].append(each)
        return by_hypothesis


def _forecast_line(forecast: Prediction) -> str:
    time = forecast.answered_at.isoformat() if forecast.answered_at else "undated"
    return f"{forecast.predictor} {forecast.prompt} {forecast.answer or forecast.status} {time}"
