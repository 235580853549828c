"""Each cohort's estimates, and those pooled over cohorts."""

from dataclasses import replace

from checks.design import ROLES_ARE_APART
from checks.freezing import NEW_TASKS_ARE_NEW
from checks.tables import table_check
from hypocast.judging.outcomes import OUTCOMES
from hypocast.pipeline.scopes import BY_COHORT, WHOLE_STUDY, has_answer_keys
from hypocast.pipeline.steps import Need, Step
from hypocast.pipeline.work import Made, Work
from hypocast.selection.freezing import rule_identities
from hypocast.selection.lists import SELECTION_LISTS
from hypocast.statistics.audit.recording import audit_entries
from hypocast.statistics.estimate import SKIPPED, STATISTICS
from hypocast.storage.partitions import Partition
from hypocast.study.overlap import role_overlaps
from hypocast.study.results import RESULT_TABLES, cohort_models, cohort_results
from hypocast.study.study import Study

POOLED_STATISTICS = replace(STATISTICS, name="pooled_statistics")


def _settings(study: Study, partition: Partition) -> dict[str, object]:
    cohort, judging = study.cohort(partition.cohort), study.settings.judging
    return {
        "analysis": study.settings.analysis,
        "set size": study.settings.generation.set_size,
        "judging": judging.model_dump(exclude={"effort", "max_tokens"}),
        "models": (cohort_models(study, cohort), role_overlaps(study, cohort)),
        "rules": rule_identities(study, cohort),
        "audit": audit_entries(study.records, cohort.name),
        "simulated": study.is_simulated(cohort),
    }


async def _estimate(work: Work) -> Made:
    from hypocast.statistics.analyses import compute_statistics

    estimates = compute_statistics(cohort_results(work.study, work.cohort, work.inputs))
    rates = [
        each
        for each in estimates
        if (each.analysis, each.threshold, each.metric, each.subject)
        == ("match_rate", "main", "rate", "")
        and each.value is not None
    ]
    values = [each.value or 0 for each in rates]
    span = " to ".join(dict.fromkeys(f"{end(values):.1%}" for end in (min, max) if values))
    headline = f"Match rate {span}. " if span else ""
    label = "Simulated. " if work.study.is_simulated(work.cohort) else ""
    skipped = sum(each.analysis == SKIPPED for each in estimates)
    counts = f"{len(estimates) - skipped} estimates; {skipped} analyses had no data."
    return Made({STATISTICS: estimates}, label + headline + counts)


async def _pool(work: Work) -> Made:
    from hypocast.statistics.pooling import pooled_statistics

    finished = [work.study.cohort(each.cohort) for each in work.inputs.partitions(STATISTICS)]
    results = {each.name: cohort_results(work.study, each, work.inputs) for each in finished}
    estimates = pooled_statistics(results)
    return Made({POOLED_STATISTICS: estimates}, f"Over {', '.join(results) or 'no cohort yet'}.")


STEPS = (
    Step(
        outputs=(STATISTICS,),
        group="results",
        scope=BY_COHORT,
        needs=tuple(Need(table) for table in (*RESULT_TABLES, OUTCOMES, SELECTION_LISTS)),
        settings=_settings,
        build=_estimate,
        checks=(table_check(STATISTICS), NEW_TASKS_ARE_NEW, ROLES_ARE_APART),
        enabled=has_answer_keys,
    ),
    Step(
        outputs=(POOLED_STATISTICS,),
        group="results",
        scope=WHOLE_STUDY,
        needs=tuple(Need(table, optional=True) for table in (STATISTICS, *RESULT_TABLES)),
        settings=lambda study, partition: {"analysis": study.settings.analysis},
        build=_pool,
        checks=(table_check(POOLED_STATISTICS),),
    ),
)
