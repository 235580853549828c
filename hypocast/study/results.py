"""A cohort's tables as `Results`, which is what the statistics, the report and an export read."""

import dataclasses
from collections.abc import Iterable
from typing import Any

from hypocast.claims.tables import CLAIM_COINS, CLAIM_PREDICTIONS, CLAIMS
from hypocast.cohort.hints import HINT_RATINGS
from hypocast.cohort.tables import ANSWER_KEYS, TASKS
from hypocast.forecasting.coins import RANDOM_CONTROL
from hypocast.forecasting.predictions import PREDICTIONS
from hypocast.generation.tables import GENERATION_SETS, GENERATIONS
from hypocast.judging.panels import ORIGINAL
from hypocast.judging.verdicts import VERDICTS
from hypocast.originality.tables import HYPOTHESIS_RATINGS, IDEA_RATINGS, IDEAS
from hypocast.pipeline.work import Inputs
from hypocast.results import Design, Results, rows
from hypocast.selection.freezing import frozen_rules
from hypocast.statistics.audit import with_audit
from hypocast.storage.schema import Row, Table
from hypocast.study.cohorts import Cohort, supplied_rows
from hypocast.study.roles import cohort_panels, members, seats
from hypocast.study.study import Study

RESULT_TABLES: tuple[Table[Any], ...] = (
    TASKS,
    ANSWER_KEYS,
    HINT_RATINGS,
    GENERATIONS,
    GENERATION_SETS,
    VERDICTS,
    RANDOM_CONTROL,
    PREDICTIONS,
    CLAIMS,
    CLAIM_COINS,
    CLAIM_PREDICTIONS,
    IDEAS,
    IDEA_RATINGS,
    HYPOTHESIS_RATINGS,
)
"""What `cohort_results` reads."""


def cohort_results(study: Study, cohort: Cohort, inputs: Inputs) -> Results:
    def read(table: Table[Row]) -> list[Row]:
        return inputs.read(table, cohort.name)

    def as_brought(table: Table[Row], found: Iterable[Any], **renamed: str) -> list[Row]:
        """Where an imported folder gave no position or no set, none is passed on as recorded."""
        own = _as(table, (row for row in found if not row.imported), **renamed)
        return supplied_rows(study.records, cohort, table) + own

    results = Results(
        design=cohort_design(study, cohort),
        models=cohort_models(study, cohort),
        tasks=_tasks(inputs, cohort),
        hypotheses=as_brought(rows.HYPOTHESES, read(GENERATIONS)),
        sets=as_brought(rows.SETS, read(GENERATION_SETS), generated_tokens="output_tokens"),
        verdicts=_as(rows.VERDICTS, read(VERDICTS)),
        predictions=_as(rows.PREDICTIONS, read(PREDICTIONS)),
        claims=_as(rows.CLAIMS, read(CLAIMS)),
        claim_predictions=_as(rows.CLAIM_PREDICTIONS, read(CLAIM_PREDICTIONS)),
        random_control=_as(rows.RANDOM_CONTROL, read(RANDOM_CONTROL), item_id="hypothesis_id")
        + _as(rows.RANDOM_CONTROL, read(CLAIM_COINS), item_id="claim_id"),
        ideas=_as(rows.IDEAS, read(IDEAS)),
        idea_ratings=_as(rows.IDEA_RATINGS, read(IDEA_RATINGS)),
        hypothesis_ratings=_as(rows.HYPOTHESIS_RATINGS, read(HYPOTHESIS_RATINGS)),
        audit=supplied_rows(study.records, cohort, rows.AUDIT),
    )
    return with_audit(study.records, results)


def cohort_design(study: Study, cohort: Cohort) -> Design:
    """An imported cohort keeps the design it came with, to which this study adds its models."""
    settings, panels = study.settings, cohort_panels(study, cohort)
    rules = list(frozen_rules(study, cohort).items())
    own = Design(
        cohort=cohort.name,
        set_size=settings.generation.set_size,
        thresholds=settings.judging.thresholds,
        deciding=seats(study, cohort),
        allow_same_vendor=settings.judging.allow_same_vendor,
        analysis=settings.analysis,
    )
    design = cohort.imported_design or own
    main = rules.pop(0)[1] if rules and (design.selection or not design.rules) else None
    return design.model_copy(
        update={
            "cohort": cohort.name,
            "simulated": study.is_simulated(cohort),
            "selection": main,
            "rules": dict(rules),
            "judges": members(study, cohort, "judge"),
            "deciding_judges": panels.pop(ORIGINAL),
            "panel_versions": panels,
        }
    )


def cohort_models(study: Study, cohort: Cohort) -> list[rows.ModelRow]:
    models = study.models(cohort)
    names = {
        m for role in ("generator", "judge", "predictor") for m in members(study, cohort, role)
    }
    brought = supplied_rows(study.records, cohort, rows.MODELS)
    known = {row.model for row in brought}
    return brought + [
        rows.ModelRow(
            model=name,
            vendor=models[name].vendor,
            id=models[name].id,
            cutoff=models[name].cutoff,
            repeats=models[name].repeats if models[name].repeats in names | known else None,
            simulated=models[name].simulated,
        )
        for name in sorted(names - known)
    ]


def _tasks(inputs: Inputs, cohort: Cohort) -> list[rows.TaskRow]:
    keys = {key.task_id: key for key in inputs.read(ANSWER_KEYS, cohort.name)}
    hints = {each.task_id: each.hint for each in inputs.read(HINT_RATINGS, cohort.name)}
    return [
        rows.TaskRow(
            task_id=task.task_id,
            hint=hints.get(task.task_id, key.given_hint),
            background=task.background,
            question=task.question,
            first_public=task.first_public,
            reference=key.reference,
            key_elements=key.key_elements,
            paper_id=key.paper_id,
            doi=key.doi,
            title=key.title,
            authors=key.authors,
        )
        for task in inputs.read(TASKS, cohort.name)
        for key in [keys[task.task_id]]
    ]


def _as(table: Table[Row], found: Iterable[object], **renamed: str) -> list[Row]:
    """Copies each column from the one of the same name, or of the name given."""
    names = [field.name for field in dataclasses.fields(table.row_type)]  # type: ignore[arg-type]
    return [
        table.row_type(**{name: getattr(row, renamed.get(name, name)) for name in names})
        for row in found
    ]
