"""Each judge's scores, and the outcomes that the deciding judges' scores give."""

from collections import Counter

from checks.design import OUTSIDE_JUDGES
from checks.requests import call_checks
from checks.tables import table_check
from hypocast.cohort.tables import ANSWER_KEYS, TASKS
from hypocast.concurrency import finish_all
from hypocast.generation.tables import GENERATIONS, Hypothesis, shown_sets
from hypocast.judging.outcomes import OUTCOMES, decide
from hypocast.judging.panels import ORIGINAL, freeze_panels
from hypocast.judging.verdicts import JUDGE_PROMPT, VERDICTS, Verdict, judge_set
from hypocast.pipeline.scopes import BY_COHORT, BY_JUDGE, has_answer_keys
from hypocast.pipeline.steps import Need, Step
from hypocast.pipeline.work import Made, Work
from hypocast.storage.partitions import Partition
from hypocast.study.cohorts import supplied_rows
from hypocast.study.roles import asked_about, cohort_panels, identity
from hypocast.study.study import Study


def _judging_settings(study: Study, partition: Partition) -> dict[str, object]:
    return {
        "model": identity(study, partition.model),
        "judging": study.settings.judging.model_dump(include={"effort", "max_tokens"}),
        "order of sets": study.settings.forecasts.seed,
        "prompts": study.prompts.wording(JUDGE_PROMPT),
        "generators": sorted(asked_about(study, partition, "judge")),
    }


def _to_score(work: Work) -> list[Hypothesis]:
    generators = asked_about(work.study, work.partition, "judge")
    return [each for each in work.read(GENERATIONS) if each.generator in generators]


def _supplied(work: Work) -> list[Verdict]:
    present = {each.hypothesis_id for each in work.read(GENERATIONS)}
    rows = supplied_rows(work.study.records, work.cohort, VERDICTS)
    return [row for row in rows if row.judge == work.model and row.hypothesis_id in present]


async def _judge(work: Work) -> Made:
    tasks = {task.task_id: task for task in work.read(TASKS)}
    keys = {key.task_id: key for key in work.read(ANSWER_KEYS)}
    scored = await finish_all(
        judge_set(work.asking, work.model, tasks[shown.task_id], keys[shown.task_id], shown)
        for shown in shown_sets(_to_score(work), work.settings.forecasts.seed)
    )
    verdicts = _supplied(work) + [verdict for each in scored for verdict in each]
    missing = sum(verdict.score is None for verdict in verdicts)
    return Made({VERDICTS: verdicts}, f"{len(verdicts) - missing} scores, {missing} missing.")


def _outcome_settings(study: Study, partition: Partition) -> dict[str, object]:
    cohort = study.cohort(partition.cohort)
    panels, models = cohort_panels(study, cohort), study.models(cohort)
    seated = {m for each in panels.values() for g, judges in each.items() for m in (g, *judges)}
    return {
        "panels": panels,
        "vendors": {name: models[name].vendor for name in seated},
        "judging": (study.thresholds(cohort), study.allows_same_vendor(cohort)),
    }


async def _decide(work: Work) -> Made:
    study, cohort = work.study, work.cohort
    panels = cohort_panels(study, cohort)
    outcomes = decide(work.read(GENERATIONS), work.read(VERDICTS), panels, study.thresholds(cohort))
    counts = Counter(each.main for each in outcomes if each.version == ORIGINAL)
    return Made(
        {OUTCOMES: outcomes},
        f"{counts['match']} of {counts.total()} hypotheses match; {counts['undecided']} undecided.",
        on_publish=lambda: freeze_panels(study.records, cohort.name, panels, study.models(cohort)),
    )


def _outcomes_due(work: Work, made: Made) -> int:
    versions = cohort_panels(work.study, work.cohort).values()
    return sum(each.generator in panels for each in work.read(GENERATIONS) for panels in versions)


STEPS = (
    Step(
        outputs=(VERDICTS,),
        group="judging",
        scope=BY_JUDGE,
        needs=(Need(TASKS), Need(ANSWER_KEYS), Need(GENERATIONS, optional=True)),
        settings=_judging_settings,
        build=_judge,
        checks=(
            table_check(VERDICTS, rows=lambda work, _: len(_to_score(work)) + len(_supplied(work))),
            *call_checks(VERDICTS),
        ),
        pays=True,
    ),
    Step(
        outputs=(OUTCOMES,),
        group="judging",
        scope=BY_COHORT,
        needs=(Need(GENERATIONS), Need(VERDICTS)),
        settings=_outcome_settings,
        build=_decide,
        checks=(table_check(OUTCOMES, rows=_outcomes_due), OUTSIDE_JUDGES),
        enabled=has_answer_keys,
    ),
)
