"""A cohort's candidate papers, and the search for their earlier versions."""

from collections import Counter

from checks.tables import table_check
from hypocast.claims.fates import claim_holders
from hypocast.cohort.admissions import admissions, holders
from hypocast.cohort.candidates import gather_candidates
from hypocast.cohort.reserve import check_reserve
from hypocast.cohort.rounds import check_round_number, open_round, search_round_number
from hypocast.cohort.stand_ins import stand_in_checks, stand_in_papers
from hypocast.files.fingerprints import file_digest
from hypocast.literature.papers import PUBMED_CANDIDATES
from hypocast.literature.preprints.checks import PREPRINT_CHECKS
from hypocast.pipeline.scopes import BY_COHORT
from hypocast.pipeline.steps import Need, Step
from hypocast.pipeline.work import Made, Work
from hypocast.storage.partitions import Partition
from hypocast.study.study import Study

_NO_PAPERS = Made({}, "The cohort's tasks came ready-made, so no paper was searched for.")


def _search_settings(study: Study, partition: Partition) -> dict[str, object]:
    cohort, literature = study.cohort(partition.cohort), study.settings.literature
    if cohort.origin != "papers":
        return {"origin": cohort.origin}
    window = cohort.settings.window
    saved = [file_digest(study.folder.root / name) for name in cohort.settings.papers]
    return {
        "papers": saved or (window, literature.query, literature.journals),
        "retrieval round": search_round_number(study.records, cohort.name, window),
        "simulator": study.simulated_literature,
    }


async def _search(work: Work) -> Made:
    study, cohort = work.study, work.cohort
    if cohort.origin != "papers":
        return _NO_PAPERS
    number = search_round_number(study.records, cohort.name, cohort.settings.window)
    retrieval = open_round(study.records, cohort.name, number, study.today)
    async with work.literature(retrieval.name, retrieval.day) as services:
        papers = await gather_candidates(
            study.folder.root, cohort.settings, work.settings.literature, services
        )
    damaged = sum(bool(paper.problem) for paper in papers)
    note = f"{len(papers)} records" + (f", {damaged} of them with a problem." if damaged else ".")
    return Made({PUBMED_CANDIDATES: papers}, note)


async def _search_stand_in(work: Work) -> Made:
    papers = stand_in_papers(work.cohort.name, work.cohort.settings, work.settings.literature)
    return Made({PUBMED_CANDIDATES: papers}, "")


def taken_earlier(study: Study, cohort: str) -> dict[str, str]:
    earlier = study.paper_cohorts(before=cohort)
    return claim_holders(study, earlier) | holders(study.records, earlier, study.rehearsal)


def _check_settings(study: Study, partition: Partition) -> dict[str, object]:
    cohort = study.cohort(partition.cohort)
    if cohort.origin != "papers":
        return {"origin": cohort.origin}
    used = {"min_abstract_chars", "preprint_sources", "reserve", "provisional_days"}
    return {
        "cohort": cohort.settings.model_dump(
            include={"window", "boundary", "tasks", "exclude", "overrule"}
        ),
        "literature": study.settings.literature.model_dump(include=used),
        "retrieval round": check_round_number(study.records, cohort.name),
        "earlier cohorts": taken_earlier(study, cohort.name),
        "simulator": study.simulated_literature,
    }


async def _check(work: Work) -> Made:
    study, cohort = work.study, work.cohort
    if cohort.origin != "papers":
        return _NO_PAPERS
    number = check_round_number(study.records, cohort.name)
    retrieval = open_round(study.records, cohort.name, number, study.today)
    admitted = admissions(study.records, cohort.name, study.rehearsal)
    async with work.literature(retrieval.name, retrieval.day) as services:
        checks = await check_reserve(
            services,
            work.read(PUBMED_CANDIDATES),
            cohort.settings,
            work.settings.literature,
            wanted=cohort.settings.tasks_wanted,
            always=admitted.keys(),
            skip=taken_earlier(study, cohort.name).keys(),
            today=retrieval.day,
        )
    if not work.settings.literature.preprint_sources:
        return Made({PREPRINT_CHECKS: checks}, "No source is asked: `preprint_sources` is empty.")
    papers = Counter(status for _, status in {(each.paper_id, each.status) for each in checks})
    note = (
        f"{len({each.paper_id for each in checks})} papers checked: {papers['found']} have another "
        f"version, and for {papers['unknown']} a source gave no answer."
    )
    return Made({PREPRINT_CHECKS: checks}, note)


async def _check_stand_in(work: Work) -> Made:
    """What is known stands, and all other papers are taken to be clear."""
    store = work.study.store
    published = store.stamp(PREPRINT_CHECKS, work.partition)
    known = store.read(PREPRINT_CHECKS, work.partition) if published else []
    assumed = stand_in_checks(work.read(PUBMED_CANDIDATES), work.settings.literature)
    checks = {PREPRINT_CHECKS.key_of(check): check for check in (*assumed, *known)}
    return Made({PREPRINT_CHECKS: list(checks.values())}, "")


STEPS = (
    Step(
        outputs=(PUBMED_CANDIDATES,),
        group="cohort",
        scope=BY_COHORT,
        settings=_search_settings,
        build=_search,
        checks=(table_check(PUBMED_CANDIDATES),),
        stand_in=_search_stand_in,
    ),
    Step(
        outputs=(PREPRINT_CHECKS,),
        group="cohort",
        scope=BY_COHORT,
        needs=(Need(PUBMED_CANDIDATES),),
        settings=_check_settings,
        build=_check,
        checks=(table_check(PREPRINT_CHECKS),),
        stand_in=_check_stand_in,
        # The reserve is counted among the papers that earlier cohorts left.
        follows=lambda study, partition: [
            (asset, Partition(name))
            for name in study.paper_cohorts(before=partition.cohort)
            for asset in ("tasks", "claims")
        ],
    ),
)
