"""A rule is said to have met new tasks only if it was frozen before their forecasts."""

from hypocast.pipeline.checking import Check, Finding, finding
from hypocast.pipeline.work import Made, Work
from hypocast.statistics.estimate import STATISTICS
from hypocast.statistics.provenance import forecasts_before_freeze
from hypocast.study.results import cohort_results


def _new_tasks_are_new(work: Work, made: Made) -> Finding:
    claimed = [row for row in made.rows(STATISTICS) if row.evidence == "new_tasks"]
    return finding(
        forecasts_before_freeze(cohort_results(work.study, work.cohort, work.inputs), claimed),
        otherwise=f"{len(claimed)} figures rest on new tasks, all forecast after the freeze.",
    )


NEW_TASKS_ARE_NEW = Check(
    STATISTICS,
    "forecasts_follow_the_freeze",
    "No figure is marked as new tasks if its forecasts came before the rule was frozen.",
    _new_tasks_are_new,
)
