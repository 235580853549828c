"""Papers that the claims set must keep away from, found without reading any answer key."""

from collections.abc import Iterable

from hypocast.claims.fates import claim_holders, history
from hypocast.claims.filling import LASTING_EVIDENCE
from hypocast.claims.tables import CLAIMS
from hypocast.cohort.admissions import holders
from hypocast.cohort.screening import Exclusion
from hypocast.cohort.tables import COHORT_LOG, LogEntry
from hypocast.cohort.tasks_file import read_tasks_file
from hypocast.files.fingerprints import file_digest
from hypocast.literature.identifiers import normalise_doi
from hypocast.study.cohorts import Cohort, supplied_rows
from hypocast.study.study import Study


def barred(study: Study, cohort: Cohort, log: Iterable[LogEntry]) -> dict[str, Exclusion]:
    """Every cohort's tasks, what a person excluded, and what the cohort's log holds against."""
    carried = (*LASTING_EVIDENCE, "excluded_by_person")
    found = {e.paper_id: Exclusion(e.reason, e.detail) for e in log if e.reason in carried}
    for name, owner in (_ready_made_tasks(study) | _admitted_tasks(study)).items():
        found[name] = Exclusion("is_a_task", f"Cohort {owner} has a task from this paper.")
    own = study.settings.claims.exclude if study.settings.claims else {}
    for name, reason in (cohort.settings.exclude | own).items():
        found[normalise_doi(name) or name.strip()] = Exclusion("excluded_by_person", reason)
    return found


def passed_over(study: Study, cohort: Cohort, log: Iterable[LogEntry]) -> dict[str, Exclusion]:
    """Papers already read and found unsuitable, and those in other cohorts' claims."""
    others = [each for each in study.cohorts.values() if each.name != cohort.name]
    owners = claim_holders(study, (each.name for each in others)) | {
        claim.paper_id: each.name
        for each in others
        for claim in supplied_rows(study.records, each, CLAIMS)
    }
    return {e.paper_id: Exclusion(e.reason, e.detail) for e in log if e.reason == "unsuitable"} | {
        name: Exclusion("in_another_cohort", f"Cohort {owner} has claims from this paper.")
        for name, owner in owners.items()
    }


def contested(study: Study, cohort: Cohort) -> object:
    """For a fingerprint: changes when a task may have taken one of the cohort's claim papers.

    It counts papers that ever had claims, so it is the same after they have been replaced.
    """
    ever = {name for each in history(study, cohort.name) for name in each.fate.names}
    files = {
        name: file_digest(study.folder.root / each.settings.tasks_file)
        for name, each in study.cohorts.items()
        if each.settings.tasks_file
    }
    return sorted(ever & _admitted_tasks(study).keys() if ever else ()), files


def _admitted_tasks(study: Study) -> dict[str, str]:
    return holders(study.records, study.paper_cohorts(), study.rehearsal) | {
        entry.paper_id: name
        for name, cohort in study.cohorts.items()
        if cohort.origin == "import"
        for entry in supplied_rows(study.records, cohort, COHORT_LOG)
    }


def _ready_made_tasks(study: Study) -> dict[str, str]:
    return {
        paper: name
        for name, cohort in study.cohorts.items()
        if (file := cohort.settings.tasks_file)
        for task in read_tasks_file(
            study.folder.root / file, columns=cohort.settings.columns, sheet=cohort.settings.sheet
        )
        for paper in (task.source_id, task.pmid, task.doi)
        if paper
    }
