"""Each cohort's report, and the study's."""

from datetime import date
from typing import Any

from assets import claims, forecasting, generation, judging, literature, originality, statistics
from assets import tasks as task_steps
from checks.reports import numbers_check, simulation_check
from checks.tables import table_check
from hypocast.cohort.tables import COHORT_LOG
from hypocast.follow_up.registry import last_proposal
from hypocast.follow_up.tables import FOLLOW_UP_STATISTICS
from hypocast.literature.preprints.checks import PREPRINT_CHECKS
from hypocast.pipeline.scopes import BY_COHORT, WHOLE_STUDY, has_answer_keys
from hypocast.pipeline.steps import Need, Step
from hypocast.pipeline.work import Made, Work
from hypocast.report.cohort_page import cohort_page
from hypocast.report.gathering import check_notes, cohort_context, latest_follow_up, procedure
from hypocast.report.layout import PAGE_FILE, Page, render_page, svg_address
from hypocast.report.listing import REPORT, STUDY_REPORT, ReportFile, listing
from hypocast.report.study_page import StudyFacts, study_page
from hypocast.report.table_files import as_markdown
from hypocast.statistics.estimate import STATISTICS
from hypocast.storage.partitions import Partition
from hypocast.storage.schema import Table
from hypocast.study.cohorts import Cohort
from hypocast.study.overlap import role_overlaps
from hypocast.study.results import RESULT_TABLES, cohort_models, cohort_results
from hypocast.study.study import Study

_SUBJECTS = (literature, task_steps, generation, judging, forecasting, claims, originality)
_CHECKED = tuple(step for subject in (*_SUBJECTS, statistics) for step in subject.STEPS)
_COHORT_TABLES: tuple[Table[Any], ...] = (PREPRINT_CHECKS, COHORT_LOG, *RESULT_TABLES, STATISTICS)
_ESTIMATES: tuple[Table[Any], ...] = (
    STATISTICS,
    statistics.POOLED_STATISTICS,
    FOLLOW_UP_STATISTICS,
)
# No cohort can have this name.
_STUDY_FOLDER = "_study"
_KEY_FIGURES = ("match-rates", "selection", "model-versions", "follow-up")


def _cohort_settings(study: Study, partition: Partition) -> dict[str, object]:
    cohort = study.cohort(partition.cohort)
    return {
        "methods": procedure(study, cohort),
        "models": cohort_models(study, cohort),
        "check warnings": list(check_notes(study, cohort, _CHECKED)),
        "simulated": study.is_simulated(cohort),
    }


def _is_registered(study: Study, own: Partition, round_: Partition) -> bool:
    return last_proposal(study.records, own.cohort) is not None


async def _report_cohort(work: Work) -> Made:
    study, cohort, inputs = work.study, work.cohort, work.inputs
    context = cohort_context(study, cohort, inputs, _CHECKED)
    page = cohort_page(cohort_results(study, cohort, inputs), work.read(STATISTICS), context)
    return _made(work, REPORT, page, cohort.name)


def _study_settings(study: Study, partition: Partition) -> dict[str, object]:
    return {
        "cohorts": [cohort.name for cohort in _oldest_first(study)],
        "calls": study.ledger.calls.count(),
        "roles": _overlaps(study),
        "simulated": any(map(study.is_simulated, study.cohorts.values())),
    }


def _oldest_first(study: Study) -> list[Cohort]:
    def begins(cohort: Cohort) -> date:
        window = cohort.settings.window
        return window.start if window else cohort.settings.boundary or date.min

    return sorted(study.cohorts.values(), key=begins)


def _overlaps(study: Study) -> list[str]:
    judged = (cohort for cohort in study.cohorts.values() if cohort.has_answer_keys)
    return sorted({said for cohort in judged for said in role_overlaps(study, cohort)})


async def _report_study(work: Work) -> Made:
    study, inputs = work.study, work.inputs
    names = [cohort.name for cohort in _oldest_first(study)]
    facts = StudyFacts(
        statistics={name: rows for name in names if (rows := inputs.read(STATISTICS, name))},
        pooled=work.read(statistics.POOLED_STATISTICS),
        reports=[name for name in names if inputs.read(REPORT, name)],
        overlaps=_overlaps(study),
        follow_up=latest_follow_up(study, inputs),
        spend=study.ledger.calls.spend(),
        missing=inputs.left_out,
        simulated=any(map(study.is_simulated, study.cohorts.values())),
    )
    return _made(work, STUDY_REPORT, study_page(facts), _STUDY_FOLDER)


def _made(work: Work, table: Table[ReportFile], page: Page, name: str) -> Made:
    folder = f"{work.study.folder.reports.name}/{name}"
    files = {f"{folder}/{path}": content for path, content in render_page(page).items()}
    state = f"Unfinished: {len(page.missing)} inputs are not ready. " if page.missing else ""
    return Made(
        {table: listing(files)},
        f"{'Simulated. ' if page.simulated else ''}{state}Written to {folder}/{PAGE_FILE}.",
        files=files,
        markdown=_key_figures(page),
        on_publish=lambda: _remove_outdated(work, table, set(files)),
    )


def _key_figures(page: Page) -> dict[str, str]:
    shown = {
        figure.title: f"![{figure.name}]({svg_address(figure)})"
        for figure in page.figures
        if figure.name in _KEY_FIGURES
    }
    if page.headline and page.headline.rows:
        shown["At a glance"] = as_markdown(page.headline, simulated=page.simulated).decode()
    return shown


def _remove_outdated(work: Work, table: Table[Any], kept: set[str]) -> None:
    """A table or figure that the new report lacks would otherwise pass for a current one."""
    before = work.study.store.stamp(table, work.partition)
    for path in set(before.files if before else ()) - kept:
        (work.study.folder.root / path).unlink(missing_ok=True)


STEPS = (
    Step(
        outputs=(REPORT,),
        group="results",
        scope=BY_COHORT,
        needs=(
            *(Need(table, optional=True) for table in _COHORT_TABLES),
            Need(FOLLOW_UP_STATISTICS, optional=True, only=_is_registered),
        ),
        settings=_cohort_settings,
        build=_report_cohort,
        checks=(
            table_check(REPORT),
            numbers_check(REPORT, STATISTICS, FOLLOW_UP_STATISTICS),
            simulation_check(REPORT),
        ),
        enabled=has_answer_keys,
    ),
    Step(
        outputs=(STUDY_REPORT,),
        group="results",
        scope=WHOLE_STUDY,
        needs=(*(Need(table, optional=True) for table in _ESTIMATES), Need(REPORT, optional=True)),
        settings=_study_settings,
        build=_report_study,
        checks=(
            table_check(STUDY_REPORT),
            numbers_check(STUDY_REPORT, *_ESTIMATES),
            simulation_check(STUDY_REPORT),
        ),
    ),
)
