"""Outside judges' ratings of ideas and of hypotheses."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import TypeVar

from assets.originality import has_ideas, originality_settings
from checks.originality import outside_raters
from checks.requests import call_checks, leak_check
from checks.tables import table_check
from hypocast.cohort.tables import TASKS
from hypocast.concurrency import finish_all
from hypocast.generation.tables import GENERATIONS, Hypothesis, shown_sets
from hypocast.originality.assignments import rated_generators, rated_methods
from hypocast.originality.ratings import (
    HYPOTHESIS_RATING_PROMPT,
    IDEA_RATING_PROMPT,
    idea_pairs,
    rate_hypotheses,
    rate_ideas,
)
from hypocast.originality.tables import (
    HYPOTHESIS_RATINGS,
    IDEA_RATINGS,
    IDEAS,
    HypothesisRating,
    Idea,
    IdeaRating,
    Rating,
)
from hypocast.pipeline.scopes import BY_JUDGE
from hypocast.pipeline.steps import Need, Step
from hypocast.pipeline.work import Made, Work
from hypocast.storage.partitions import Partition
from hypocast.storage.schema import Table
from hypocast.study.cohorts import supplied_rows
from hypocast.study.roles import identity
from hypocast.study.study import Study

SomeRating = TypeVar("SomeRating", bound=Rating)


def _supplied(study: Study, partition: Partition, table: Table[SomeRating]) -> list[SomeRating]:
    rows = supplied_rows(study.records, study.cohort(partition.cohort), table)
    return [row for row in rows if row.judge == partition.model]


def _rating_settings(study: Study, partition: Partition, prompt: str) -> dict[str, object]:
    return {
        "model": identity(study, partition.model),
        "originality": originality_settings(study).model_dump(include={"effort", "max_tokens"}),
        "order of sets": study.settings.forecasts.seed,
        "generators": rated_generators(study, partition),
        "prompts": study.prompts.wording(prompt),
    }


def _rated(table: Table[SomeRating], rows: Sequence[SomeRating]) -> Made:
    given = [row.originality for row in rows if row.originality is not None]
    mean = f" Mean originality {fmean(given):.1f}." if given else ""
    return Made({table: rows}, f"{len(given)} rated, {len(rows) - len(given)} missing.{mean}")


def _has_idea_ratings(study: Study, partition: Partition) -> bool:
    owners = (replace(partition, model=name) for name in rated_generators(study, partition))
    return any(has_ideas(study, each) for each in owners) or bool(
        _supplied(study, partition, IDEA_RATINGS)
    )


def _ideas_to_rate(work: Work) -> list[Idea]:
    generators = rated_generators(work.study, work.partition)
    given = {row.idea_id for row in _supplied(work.study, work.partition, IDEA_RATINGS)}
    ideas = (idea for idea in work.read(IDEAS) if idea.text and idea.idea_id not in given)
    return [idea for idea in ideas if idea.generator in generators]


def _supplied_idea_ratings(work: Work) -> list[IdeaRating]:
    present = {idea.idea_id for idea in work.read(IDEAS)}
    return [r for r in _supplied(work.study, work.partition, IDEA_RATINGS) if r.idea_id in present]


async def _rate_ideas(work: Work) -> Made:
    rated = await finish_all(
        rate_ideas(work.asking, originality_settings(work.study), work.model, pair)
        for pair in idea_pairs(_ideas_to_rate(work), work.settings.forecasts.seed)
    )
    return _rated(IDEA_RATINGS, _supplied_idea_ratings(work) + [r for each in rated for r in each])


def _has_hypothesis_ratings(study: Study, partition: Partition) -> bool:
    return bool(
        (
            rated_methods(study, study.cohort(partition.cohort))
            and rated_generators(study, partition)
        )
        or _supplied(study, partition, HYPOTHESIS_RATINGS)
    )


def _hypothesis_settings(study: Study, partition: Partition) -> dict[str, object]:
    methods = sorted(rated_methods(study, study.cohort(partition.cohort)))
    return _rating_settings(study, partition, HYPOTHESIS_RATING_PROMPT) | {"methods": methods}


def _hypotheses_to_rate(work: Work) -> list[Hypothesis]:
    generators = rated_generators(work.study, work.partition)
    methods = rated_methods(work.study, work.cohort)
    given = {row.hypothesis_id for row in _supplied_hypothesis_ratings(work)}
    open_ones = (h for h in work.read(GENERATIONS) if h.text and h.hypothesis_id not in given)
    return [each for each in open_ones if each.generator in generators and each.method in methods]


def _supplied_hypothesis_ratings(work: Work) -> list[HypothesisRating]:
    present = {each.hypothesis_id for each in work.read(GENERATIONS)}
    rows = _supplied(work.study, work.partition, HYPOTHESIS_RATINGS)
    return [row for row in rows if row.hypothesis_id in present]


async def _rate_hypotheses(work: Work) -> Made:
    tasks = {task.task_id: task for task in work.read(TASKS)}
    rated = await finish_all(
        rate_hypotheses(
            work.asking, originality_settings(work.study), work.model, tasks[shown.task_id], shown
        )
        for shown in shown_sets(_hypotheses_to_rate(work), work.settings.forecasts.seed)
    )
    rows = _supplied_hypothesis_ratings(work) + [row for each in rated for row in each]
    return _rated(HYPOTHESIS_RATINGS, rows)


STEPS = (
    Step(
        outputs=(IDEA_RATINGS,),
        group="originality",
        scope=BY_JUDGE,
        needs=(Need(IDEAS, optional=True),),
        settings=lambda study, partition: _rating_settings(study, partition, IDEA_RATING_PROMPT),
        build=_rate_ideas,
        checks=(
            table_check(
                IDEA_RATINGS,
                rows=lambda work, _: len(_ideas_to_rate(work)) + len(_supplied_idea_ratings(work)),
            ),
            outside_raters(IDEA_RATINGS, IDEAS),
            *call_checks(IDEA_RATINGS),
        ),
        pays=True,
        enabled=_has_idea_ratings,
    ),
    Step(
        outputs=(HYPOTHESIS_RATINGS,),
        group="originality",
        scope=BY_JUDGE,
        needs=(Need(TASKS), Need(GENERATIONS, optional=True)),
        settings=_hypothesis_settings,
        build=_rate_hypotheses,
        checks=(
            table_check(
                HYPOTHESIS_RATINGS,
                rows=lambda work, _: (
                    len(_hypotheses_to_rate(work)) + len(_supplied_hypothesis_ratings(work))
                ),
            ),
            outside_raters(HYPOTHESIS_RATINGS, GENERATIONS),
            leak_check(HYPOTHESIS_RATINGS),
            *call_checks(HYPOTHESIS_RATINGS),
        ),
        pays=True,
        enabled=_has_hypothesis_ratings,
    ),
)
